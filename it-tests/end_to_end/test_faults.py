"""A seeded mix of changes and faults under traffic.  `--fault-seconds` makes it longer."""

import contextlib
import itertools
import random
import re
import time

from network import PATIENCE, SOURCE, VIRTUAL

from weir_bench.steady import Producer, Receiver
from weir_client.errors import WeirError
from weir_client.onos import Refusal
from weir_client.waiting import wait_until
from weir_lab import faults

WITNESS = f"""@Source({VIRTUAL}) @public create schema T(n long, k long);
    @Sink(address = '10.0.0.3:9000', format = 'csv') select n, count(*) as seen from T"""
QUERIES = [
    "select n from T(k = {})",
    "select k, count(*) as c from T#time_batch(1 sec) group by k having k = {}",
    "select n, max(n) as m from T(k > {})#groupwin(k)#length(20) group by k",
    "select a.n as n from pattern [every a=T(k = {}) -> b=T(k = a.k) where timer:within(1 sec)]",
]
RECOVERY = 6 * PATIENCE
WEIRS = "cookie=0xe7e7000000000000/0xffff000000000000"

# An event that was sent this long before a failure may still have been on its way.
MARGIN = 2


class Run:
    def __init__(self, net, seed):
        self.net, self.lab, self.dice = net, net.lab, random.Random(seed)
        self.texts = {"test": {WITNESS}}  # What each may be.  None stands for absent.
        self.windows = []  # The times in which docs/guarantees.md allows loss.
        self.absent = None  # A controller that is not to be asked.
        self.log = []

    def api(self):
        return self.dice.choice([c for c in self.lab.controllers if c is not self.absent]).api

    def change(self, name, text):
        api = self.api()
        try:
            api.apply(name, text) if text else api.remove(name)
        except Refusal as refusal:
            assert refusal.status in (404, 409, 503), refusal
            if refusal.status == 503:
                self.texts.setdefault(name, {None}).add(text)
        else:
            self.texts[name] = {text}

    def apply(self):
        sink = f"@Sink(address = '10.0.0.{self.dice.choice([2, 4])}:9000') "
        query = self.dice.choice(QUERIES).format(self.dice.randrange(50))
        self.change(f"p{self.dice.randrange(6)}", sink + query)

    def remove(self):
        self.change(f"p{self.dice.randrange(6)}", None)

    def move(self):
        api = self.api()
        with contextlib.suppress(Refusal):
            (home,) = api.request("GET", "weir/v1/pipelines/test")["switches"]
            api.set_drained(home, True)
            api.set_drained(home, False)

    @contextlib.contextmanager
    def window(self):
        start = time.time()
        yield
        self.settle()
        self.windows.append((start - MARGIN, time.time() + MARGIN / 2))

    def settle(self):
        self.lab.wait_until_ready(self.api())

        def runs():
            with contextlib.suppress(WeirError):
                return self.api().request("GET", "weir/v1/pipelines/test")["state"] == "running"

        wait_until(runs, RECOVERY, f"The pipeline does not recover after {self.log}.")

    @contextlib.contextmanager
    def link_cut(self):
        ends = f"s{self.dice.choice([1, 3])}", f"s{self.dice.choice([5, 6])}"
        with self.window():
            faults.set_link(self.lab, *ends, up=False)
        yield
        with self.window():
            faults.set_link(self.lab, *ends, up=True)

    @contextlib.contextmanager
    def switch_kill(self):
        """The producer's switch is spared, so that its counter is of the whole run."""
        name = f"s{self.dice.randrange(2, 7)}"
        with self.window():
            faults.kill_switch(self.lab, name)
            yield
            faults.start_switch(self.lab, name)

    @contextlib.contextmanager
    def controller_kill(self):
        self.absent = self.dice.choice(self.lab.controllers)
        faults.kill_controller(self.lab, self.absent.name)
        yield
        faults.start_controller(self.lab, self.absent.name)
        self.absent = None

    @contextlib.contextmanager
    def partition(self, node):
        faults.set_management(self.lab, node.name, up=False)
        self.net.cleanup.callback(faults.set_management, self.lab, node.name, up=True)
        self.absent = node
        yield
        faults.set_management(self.lab, node.name, up=True)
        self.settle()
        self.absent = None

    def switch_partition(self):
        return self.partition(self.dice.choice(list(self.lab.switches.values())))

    def controller_partition(self):
        return self.partition(self.dice.choice(self.lab.controllers))

    def operate(self):
        for work in self.dice.choices([self.apply, self.apply, self.remove, self.move], k=2):
            self.log.append(work.__name__)
            work()

    def play(self, seconds):
        """Has each kind of fault at least once."""
        kinds = [
            self.link_cut,
            self.switch_kill,
            self.controller_kill,
            self.switch_partition,
            self.controller_partition,
        ]
        end = time.monotonic() + seconds
        for number in itertools.count():
            if number % len(kinds) == 0:
                self.dice.shuffle(kinds)
            if number >= len(kinds) and time.monotonic() > end:
                return
            self.log.append(kinds[number % len(kinds)].__name__)
            self.operate()
            self.move()
            with kinds[number % len(kinds)]():
                self.operate()
            self.settle()

    def is_safe(self, moment):
        return not any(start <= moment <= end for start, end in self.windows)


def held(switch):
    """Returns Weir's operators by their ids, its flows, and its groups."""
    ofctl = "ovs-ofctl", "--protocols=OpenFlow13"
    operators = switch.run("ovs-ofctl", "dump-operators", switch.name)
    flows = switch.run(*ofctl, "--no-stats", "dump-flows", switch.name, WEIRS)
    groups = switch.run(*ofctl, "dump-groups", switch.name)
    return (
        dict(re.findall(r"^operator (\S+) (.*)", operators, re.M)),
        set(flows.splitlines()),
        re.findall(r"group_id=\d+", groups),
    )


def check_rows(run, producer, receiver):
    rows = [tuple(map(int, line.split(","))) for line in receiver.lines]
    seen = dict(rows)
    assert len(seen) == len(rows), "A row is repeated."
    safe = [n for n, moment in enumerate(producer.times) if run.is_safe(moment)]
    assert len(safe) > len(producer.times) / 4
    assert [n for n in safe if n not in seen] == [], run.log
    assert all(seen[b] == seen[a] + 1 for a, b in itertools.pairwise(safe) if b == a + 1), run.log
    print(f"{len(producer.times)} events, {len(safe)} outside failure windows, {len(rows)} rows")


def check_counters(net, n_sent):
    net.wait_for_count("source", "in", n_sent)

    def is_balanced(counters):
        fates = (v for k, v in counters.items() if re.match("passed|filtered|absorbed|drop_", k))
        return counters["in"] == sum(fates)

    def all_are_balanced():
        return all(is_balanced(each["counters"]) for each in net.api.stats()["operators"])

    wait_until(all_are_balanced, PATIENCE, "Counters do not add up.")


def check_switches(net):
    """Each has its stages and no other's, and the very flows that it would be given anew."""
    switches = {f"of:{n:016x}": switch for n, switch in net.lab.switches.items()}

    def hold_their_stages():
        planned = {
            (operator["id"], device)
            for pipeline in net.api.pipelines()
            for stage in net.api.explain(pipeline["name"])["stages"]
            for device in (switches if stage["name"] == "ingress" else stage["devices"])
            for operator in stage["operators"]
        }
        return planned == {
            (id_, device)
            for device, switch in switches.items()
            for id_, definition in held(switch)[0].items()
            if not re.match(r"\((send|receive|lane|inbox|select \(input [^()]*\)\)$)", definition)
        }

    wait_until(hold_their_stages, PATIENCE, "The switches do not hold what is planned.")
    before = {device: held(switch)[1] for device, switch in switches.items()}
    for switch in switches.values():
        switch.run("ovs-ofctl", "--protocols=OpenFlow13", "del-flows", switch.name, WEIRS)
    wait_until(
        lambda: {device: held(switch)[1] for device, switch in switches.items()} == before,
        PATIENCE,
        "The flows differ from the plan's.",
    )


def test_changes_and_faults_under_traffic(cluster, request):
    run = Run(cluster, request.config.getoption("--fault-seed"))
    cluster.apply(WITNESS)
    receiver = cluster.cleanup.enter_context(contextlib.closing(Receiver(run.lab.hosts[3], 9000)))
    for host in (2, 4):
        cluster.listen(host)
    with contextlib.closing(
        Producer(run.lab.hosts[1], SOURCE, lambda n: f"{n},{n % 50}", 200)
    ) as producer:
        run.play(request.config.getoption("--fault-seconds"))
        producer.wait_for(200 * MARGIN)
    receiver.wait_for(len(producer.times) - 1)
    print(" ".join(run.log))

    check_rows(run, producer, receiver)
    check_counters(cluster, len(producer.times))
    texts = cluster.api.configuration()["pipelines"]
    assert texts.keys() <= run.texts.keys()
    assert all(texts.get(name) in possible for name, possible in run.texts.items())
    check_switches(cluster)
    for name in sorted(texts):
        cluster.api.remove(name)
    assert [held(switch) for switch in run.lab.switches.values()] == [({}, set(), [])] * 6
