# OpenAPI 2, the only version that ONOS's API browser shows.
swagger: "2.0"
info:
  title: Weir
  version: "1"
  description: Complex event processing inside the switch. A refusal changes nothing. A viewer may only GET.
basePath: /onos/weir
consumes: [application/json]
produces: [application/json]
securityDefinitions:
  onos: {type: basic}
security:
  - onos: []

parameters:
  name: {name: name, in: path, required: true, type: string, description: "The pipeline's name.", x-example: hot}
  switch: {name: switch, in: path, required: true, type: string, description: "A device id, or sN.", x-example: s2}
  ifMatch: {name: If-Match, in: header, type: string, description: The ETag that the writer has seen.}
  ifNoneMatch: {name: If-None-Match, in: header, type: string, description: "* to create, but not to replace."}
  dryRun: {name: dry_run, in: query, type: boolean, description: "Refuse as applying would, or else return the Plan. Deploys nothing."}
  epl: {name: body, in: body, required: true, description: "The EPL in an object, or the EPL itself.", schema: {$ref: "#/definitions/Epl"}}

responses:
  done: {description: Done.}
  refusal:
    description: >
      400 for what is invalid, 403 for a viewer, 404 for what does not exist, 409 for what the
      network or other pipelines do not allow, 412 for an ETag that is out of date, 413 for too large a body, and 503
      when a switch does not answer.
    schema: {$ref: "#/definitions/Refusal"}
  plan: {description: The plan., schema: {$ref: "#/definitions/Plan"}}
  statistics: {description: The counters., schema: {$ref: "#/definitions/Statistics"}}
  facility: {description: How it is doing., schema: {$ref: "#/definitions/Facility"}}
  applied:
    description: The Pipeline, once the connected switches run it. For a dry run, its Plan.
    schema: {type: object, required: [name]}
  configuration:
    description: The configuration.
    headers: {ETag: {type: string}}
    schema: {$ref: "#/definitions/Configuration"}

paths:
  /v1/pipelines:
    get:
      tags: [pipelines]
      operationId: list
      summary: Lists the pipelines
      responses:
        "200":
          description: By name.
          schema: {type: object, properties: {pipelines: {type: array, items: {$ref: "#/definitions/Pipeline"}}}}
        <<: &refusals
          "401": {description: There is no login that ONOS accepts.}
          default: {$ref: "#/responses/refusal"}
    post:
      tags: [pipelines]
      operationId: applyNamed
      summary: Creates or replaces the pipeline that the body names
      parameters:
        - {name: body, in: body, required: true, schema: {$ref: "#/definitions/NamedEpl"}}
        - $ref: "#/parameters/dryRun"
        - $ref: "#/parameters/ifMatch"
        - $ref: "#/parameters/ifNoneMatch"
      responses: {"200": {$ref: "#/responses/applied"}, <<: *refusals}
  /v1/pipelines/{name}:
    parameters: [$ref: "#/parameters/name"]
    get:
      tags: [pipelines]
      operationId: status
      summary: Says how a pipeline is doing
      responses:
        "200": {description: The pipeline., headers: {ETag: {type: string}}, schema: {$ref: "#/definitions/Pipeline"}}
        <<: *refusals
    put:
      tags: [pipelines]
      operationId: apply
      summary: Creates or replaces a pipeline
      description: Applying the same text again changes nothing, and keeps all state.
      parameters:
        - $ref: "#/parameters/epl"
        - $ref: "#/parameters/dryRun"
        - $ref: "#/parameters/ifMatch"
        - $ref: "#/parameters/ifNoneMatch"
      responses: {"200": {$ref: "#/responses/applied"}, <<: *refusals}
    delete:
      tags: [pipelines]
      operationId: remove
      summary: Removes a pipeline
      parameters: [$ref: "#/parameters/ifMatch"]
      responses: &done {"204": {$ref: "#/responses/done"}, <<: *refusals}
  /v1/pipelines/{name}/epl:
    parameters: [$ref: "#/parameters/name"]
    get:
      tags: [pipelines]
      operationId: show
      summary: Returns the text that was applied
      produces: [text/plain, application/json]
      responses:
        "200": {description: The text., headers: {ETag: {type: string}}, schema: {type: string}}
        <<: *refusals
  /v1/pipelines/{name}/plan:
    parameters: [$ref: "#/parameters/name"]
    get:
      tags: [pipelines]
      operationId: explain
      summary: Says where a pipeline runs
      responses: {"200": {$ref: "#/responses/plan"}, <<: *refusals}
    post:
      tags: [pipelines]
      operationId: explainText
      summary: Says where a text would run, even if it does not fit
      parameters: [$ref: "#/parameters/epl"]
      responses: {"200": {$ref: "#/responses/plan"}, <<: *refusals}
  /v1/pipelines/{name}/stats:
    parameters: [$ref: "#/parameters/name"]
    get:
      tags: [watching]
      operationId: stats
      summary: Reads a pipeline's counters
      responses: {"200": {$ref: "#/responses/statistics"}, <<: *refusals}
  /v1/pipelines/{name}/trace:
    parameters: [$ref: "#/parameters/name"]
    get:
      tags: [watching]
      operationId: trace
      summary: Shows what a datagram would do now, without touching live state
      parameters:
        - {name: event, in: query, required: true, type: string, description: The payload., x-example: "1,2,101"}
        - {name: hex, in: query, type: boolean, description: Whether that is written as hexadecimal digits.}
        - {name: producer, in: query, type: string, description: "A host's IP address, or its switch."}
        - {name: source, in: query, type: string, description: "The address and port, if the pipeline has several."}
      responses:
        "200": {description: The trace., schema: {$ref: "#/definitions/Trace"}}
        <<: *refusals
  /v1/pipelines/{name}/samples:
    parameters: [$ref: "#/parameters/name"]
    get:
      tags: [watching]
      operationId: tail
      summary: Samples a stream
      description: Sampling starts with the first request, and goes on while they come at least every five seconds.
      parameters:
        - {name: stream, in: query, type: string, description: "One of the plan's streams. The default is the last statement."}
        - {name: after, in: query, type: integer, format: int64, description: The last sample's number.}
      responses:
        "200":
          description: The oldest first.
          schema: {type: object, properties: {samples: {type: array, items: {$ref: "#/definitions/Sample"}}}}
        <<: *refusals
  /v1/stats:
    get:
      tags: [watching]
      operationId: allStats
      summary: Reads all counters
      responses: {"200": {$ref: "#/responses/statistics"}, <<: *refusals}
  /v1/rates:
    get:
      tags: [watching]
      operationId: top
      summary: Measures the rates in about the last second
      responses:
        "200": {description: The rates., schema: {$ref: "#/definitions/Rates"}}
        <<: *refusals
  /v1/notices:
    get:
      tags: [watching]
      operationId: notices
      summary: Lists the latest moves and changes of state
      parameters:
        - {name: after, in: query, type: integer, format: int64, description: The last notice's number.}
      responses:
        "200":
          description: The oldest first.
          schema: {type: object, properties: {notices: {type: array, items: {$ref: "#/definitions/Notice"}}}}
        <<: *refusals
  /v1/actions:
    get:
      tags: [watching]
      operationId: actions
      summary: Lists the flows that results have acted on, while that lasts
      responses:
        "200":
          description: Those in force.
          schema: {type: object, properties: {actions: {type: array, items: {$ref: "#/definitions/Action"}}}}
        <<: *refusals
  /metrics:
    get:
      tags: [watching]
      operationId: metrics
      summary: Returns all counters for Prometheus
      produces: [text/plain, application/json]
      responses: {"200": {description: Prometheus's text format., schema: {type: string}}, <<: *refusals}
  /v1/network:
    get:
      tags: [network]
      operationId: switches
      summary: Lists switches and links, with Weir's use of them
      responses:
        "200": {description: The network., schema: {$ref: "#/definitions/Network"}}
        <<: *refusals
  /v1/network/moves:
    get:
      tags: [network]
      operationId: moves
      summary: Lists the latest moves
      responses:
        "200":
          description: The newest first.
          schema: {type: object, properties: {moves: {type: array, items: {$ref: "#/definitions/Move"}}}}
        <<: *refusals
  /v1/network/drained/{switch}:
    parameters: [$ref: "#/parameters/switch"]
    put: {tags: [network], operationId: drain, summary: "Moves every stage off a switch, without loss", responses: *done}
    delete: {tags: [network], operationId: undrain, summary: Lets a switch hold stages again, responses: *done}
  /v1/network/capacities/{switch}:
    parameters: [$ref: "#/parameters/switch"]
    put:
      tags: [network]
      operationId: capacity
      summary: Limits what stages may ask of a switch
      parameters: [{name: body, in: body, required: true, schema: {$ref: "#/definitions/Demand"}}]
      responses: *done
    delete: {tags: [network], operationId: noCapacity, summary: Lifts a switch's limits, responses: *done}
  /v1/processors:
    get:
      tags: [facilities]
      operationId: processors
      summary: Lists the processors
      responses:
        "200":
          description: By name.
          schema: {type: object, properties: {processors: {type: array, items: {$ref: "#/definitions/Facility"}}}}
        <<: *refusals
  /v1/processors/{name}:
    parameters: [{name: name, in: path, required: true, type: string, x-example: adder}]
    get: {tags: [facilities], operationId: processor, summary: Says how a processor is doing, responses: &facility {"200": {$ref: "#/responses/facility"}, <<: *refusals}}
    put:
      tags: [facilities]
      operationId: setProcessor
      summary: Adds or replaces a processor
      parameters: [{name: body, in: body, required: true, schema: {$ref: "#/definitions/Processor"}}]
      responses: *facility
    delete: {tags: [facilities], operationId: removeProcessor, summary: Removes a processor, responses: *done}
  /v1/slices:
    get:
      tags: [facilities]
      operationId: slices
      summary: Lists the slices
      responses:
        "200":
          description: By name.
          schema: {type: object, properties: {slices: {type: array, items: {$ref: "#/definitions/Facility"}}}}
        <<: *refusals
  /v1/slices/{name}:
    parameters: [{name: name, in: path, required: true, type: string, x-example: red}]
    get: {tags: [facilities], operationId: slice, summary: Says how a slice is doing, responses: *facility}
    put:
      tags: [facilities]
      operationId: setSlice
      summary: Adds or replaces a slice
      parameters: [{name: body, in: body, required: true, schema: {$ref: "#/definitions/Slice"}}]
      responses: *facility
    delete: {tags: [facilities], operationId: removeSlice, summary: Removes a slice, responses: *done}
  /v1/tunnels:
    get:
      tags: [facilities]
      operationId: tunnels
      summary: Lists the tunnels
      responses:
        "200":
          description: By name.
          schema: {type: object, properties: {tunnels: {type: array, items: {$ref: "#/definitions/Facility"}}}}
        <<: *refusals
  /v1/tunnels/{name}:
    parameters: [{name: name, in: path, required: true, type: string, x-example: east}]
    get: {tags: [facilities], operationId: tunnel, summary: Says how a tunnel is doing, responses: *facility}
    put:
      tags: [facilities]
      operationId: setTunnel
      summary: Adds or replaces a tunnel
      parameters: [{name: body, in: body, required: true, schema: {$ref: "#/definitions/Tunnel"}}]
      responses: *facility
    delete: {tags: [facilities], operationId: removeTunnel, summary: Removes a tunnel, responses: *done}
  /v1/configuration:
    get:
      tags: [configuration]
      operationId: export
      summary: Returns all that is configured
      responses: {"200": {$ref: "#/responses/configuration"}, <<: *refusals}
    put:
      tags: [configuration]
      operationId: replace
      summary: Replaces it all, as one change
      parameters: &whole
        - {name: body, in: body, required: true, schema: {$ref: "#/definitions/Configuration"}}
        - $ref: "#/parameters/ifMatch"
      responses: {"200": {$ref: "#/responses/configuration"}, <<: *refusals}
    post:
      tags: [configuration]
      operationId: import
      summary: Adds or replaces these, as one change, and keeps the others
      parameters: *whole
      responses: {"200": {$ref: "#/responses/configuration"}, <<: *refusals}
  /v1/purge:
    post:
      tags: [configuration]
      operationId: purge
      summary: Removes all that is configured, with its state, and cleans the switches
      responses:
        "200":
          description: The switches that are not connected, which are cleaned when they connect.
          schema: {type: object, properties: {absent: {type: array, items: {type: string}}}}
        <<: *refusals
  /v1/user:
    get:
      tags: [configuration]
      operationId: user
      summary: Says who is logged in
      responses:
        "200":
          description: The user.
          schema: {type: object, properties: {name: {type: string}, mayChange: {type: boolean}}}
        <<: *refusals
  /v1/trials:
    post:
      tags: [pipelines]
      operationId: prepareTrial
      summary: Rewrites a text to read a file's events, for `weir try`
      consumes: [text/plain]
      parameters:
        - {name: source, in: query, type: string, description: "A free address and port.", x-example: "10.0.0.200:9000"}
        - {name: sink, in: query, type: string, description: "Gets the last statement's rows.", x-example: "10.0.0.1:9000"}
        - {name: mtu, in: query, type: integer, format: int32}
        - {name: keep_formats, in: query, type: boolean, description: "Events come in their sources' formats, not as JSON."}
        - {name: body, in: body, required: true, schema: {type: string}}
      responses:
        "200": {description: "The new text, and its schemas.", schema: {type: object, required: [epl, schemas]}}
        <<: *refusals
  /stats/flowentry/{command}:
    post:
      tags: [rules]
      operationId: rule
      summary: Changes a switch's rules, as Ryu's REST app does
      parameters:
        - {name: command, in: path, required: true, type: string, enum: [add, modify, modify_strict, delete, delete_strict]}
        - {name: body, in: body, required: true, schema: {$ref: "#/definitions/FlowEntry"}}
      responses: {"200": {$ref: "#/responses/done"}, <<: *refusals}
  /stats/flow/{dpid}:
    get:
      tags: [rules]
      operationId: rules
      summary: Lists a switch's rules
      parameters: [{name: dpid, in: path, required: true, type: string, description: "A datapath id, or a switch.", x-example: "1"}]
      responses:
        "200":
          description: Under the datapath id.
          schema: {type: object, additionalProperties: {type: array, items: {$ref: "#/definitions/Rule"}}}
        <<: *refusals

# Later releases may add keys to any reply.
definitions:
  Refusal:
    type: object
    required: [code, message, reason]
    properties:
      code: {type: integer}
      message: {type: string, description: "The reason, after its place if it has one."}
      reason: &text {type: string}
      line: {type: integer, description: Counts from 1.}
      column: {type: integer}
  Epl:
    type: object
    required: [epl]
    properties:
      epl: &epl
        type: string
        example: >
          @Source(address = '10.0.0.100:9877', virtual = true) create schema T(sensor string, time long, value double);
          @Sink(address = '10.0.0.3:9000') select sensor, max(value) as most from T group by sensor;
  NamedEpl:
    type: object
    required: [name, epl]
    properties: {name: {type: string, example: hot}, epl: *epl}
  Pipeline:
    type: object
    required: [name, version, state, detail, sources, sinks, switches, gaps]
    properties:
      name: *text
      version: {type: string, description: Its ETag.}
      state: {type: string, enum: [running, degraded, waiting for sink, waiting for switch, failed]}
      detail: {type: string, description: "Why it is not running, or empty."}
      sources: &texts {type: array, items: {type: string}}
      sinks: *texts
      switches: *texts
      gaps: {type: array, description: When a switch failed with its state., items: {$ref: "#/definitions/Move"}}
  Demand:
    type: object
    description: As a capacity, 0 is no limit.
    properties:
      eventsPerSecond: &count {type: integer, format: int64, minimum: 0}
      stateBytes: *count
  Traffic:
    type: object
    description: In bytes a second times link cost, with Weir and with a broker beside the first receiver.
    required: [weir, broker, measured]
    properties: {weir: *count, broker: *count, measured: &flag {type: boolean}}
  Plan:
    type: object
    required: [name, stages, chain, paths, traffic, streams, trouble]
    properties:
      name: *text
      stages: {type: array, items: {$ref: "#/definitions/Stage"}}
      chain:
        type: array
        description: The stages of its chains, in the order that Weir has derived.
        items: {type: object, properties: {statement: *text, name: *text, function: *text, parallel: *flag, replicas: *texts, standby: *text}}
      paths: {type: array, items: {$ref: "#/definitions/Path"}}
      traffic: {$ref: "#/definitions/Traffic"}
      streams: *texts
      trouble: {type: string, description: Empty if all is well.}
  Stage:
    type: object
    required: [name, devices, operators, demand]
    properties:
      name: *text
      devices: *texts
      operators: {type: array, items: {type: object, properties: {id: *text, kind: *text, name: *text, inputs: *texts}}}
      demand: {$ref: "#/definitions/Demand"}
  Path:
    type: object
    required: [from, to, links, bytesPerSecond]
    properties: {from: *text, to: *text, links: {type: array, items: *texts}, bytesPerSecond: *count}
  Counters:
    type: object
    description: Those that are zero are left out, but for "in" and "passed".
    additionalProperties: *count
  Statistics:
    type: object
    required: [operators, ports, silent]
    properties:
      operators:
        type: array
        items:
          type: object
          properties: {pipeline: *text, device: *text, id: *text, kind: *text, name: *text, counters: {$ref: "#/definitions/Counters"}}
      ports:
        type: array
        items: {type: object, properties: {device: *text, port: *count, counters: {$ref: "#/definitions/Counters"}}}
      silent: *texts
  Trace:
    type: object
    required: [steps, deliveries, end, caveats]
    properties:
      steps:
        type: array
        items: {type: object, properties: {stage: *text, device: *text, kind: *text, name: *text, verdict: *text, rows: *texts}}
      deliveries: {type: array, items: {type: object, properties: {to: *text, text: *text}}}
      end: *text
      caveats: *texts
  Sample:
    type: object
    required: [number, time, device, text, fields]
    properties: {number: *count, time: &time {type: string, format: date-time}, device: *text, text: *text, fields: {type: object}}
  Rates:
    type: object
    required: [pipelines, links]
    properties:
      pipelines:
        type: array
        items:
          type: object
          properties:
            name: *text
            eventsPerSecond: *count
            rowsPerSecond: *count
            dropsPerSecond: *count
            traffic: {$ref: "#/definitions/Traffic"}
      links: {type: array, items: {$ref: "#/definitions/Link"}}
  Notice:
    type: object
    required: [number, time, kind, pipelines, detail]
    properties:
      number: *count
      time: *time
      kind: {type: string, enum: [moved, degraded, failed, recovered]}
      pipelines: *texts
      detail: *text
      move: {$ref: "#/definitions/Move"}
  Move:
    type: object
    required: [time, pipelines, stage, from, to, outcome, reason]
    properties:
      time: *time
      pipelines: *texts
      stage: *text
      from: *text
      to: *text
      outcome: {type: string, enum: [moved, called off, restarted]}
      reason: *text
  Link:
    type: object
    required: [from, to, up, bytesPerSecond]
    properties: {from: *text, to: *text, up: *flag, bytesPerSecond: *count}
  Network:
    type: object
    required: [switches, links, leader]
    properties:
      leader: {type: string, description: The node of ONOS that plans.}
      switches:
        type: array
        items:
          type: object
          properties:
            device: *text
            patched: *flag
            connected: *flag
            drained: *flag
            hosts: *count
            stages: *texts
            used: {$ref: "#/definitions/Demand"}
            capacity: {$ref: "#/definitions/Demand"}
      links: {type: array, items: {$ref: "#/definitions/Link"}}
  FlowEntry:
    type: object
    description: In Ryu's JSON, where any number may be a string.
    required: [dpid]
    properties:
      dpid: {example: 1}
      name: *text
      table_id: {}
      priority: {}
      cookie: {}
      cookie_mask: {}
      match: {type: object, example: {dl_type: 2048, nw_proto: 17, tp_dst: 9877, e_type: TEMP}}
      actions: {type: array, items: {type: object}, example: [{type: SET_MAX, val: 100}]}
  Rule:
    type: object
    required: [name, entry, tests]
    properties:
      name: *text
      entry: {$ref: "#/definitions/FlowEntry"}
      tests: {type: object, additionalProperties: {$ref: "#/definitions/Counters"}}
  Processor:
    type: object
    required: [function, address]
    properties:
      function: {type: string, description: Processors with the same one are replicas., example: add}
      address: {type: string, example: "10.0.0.2:7000"}
      capacity: {type: integer, format: int32, minimum: 1, default: 100000, description: In events a second.}
      access: {type: string, enum: [reads, rewrites, drops], default: rewrites}
      format: {type: string, enum: [json, csv], default: json}
  Slice:
    type: object
    description: A limit of 0 is none.
    properties:
      ports: {type: array, items: {type: string}, example: [s2/1]}
      vlans: {type: array, items: {type: integer, minimum: 1, maximum: 4094}}
      operators: *count
      stateBytes: *count
      bitsPerSecond: *count
  Tunnel:
    type: object
    required: [from, fromAddress, to, toAddress]
    properties:
      from: {type: string, description: A GRE or VXLAN port with remote_ip=flow., example: s1/100}
      fromAddress: {type: string, example: 192.168.0.1}
      to: {type: string, example: s2/100}
      toAddress: {type: string, example: 192.168.0.2}
      mtu: {type: integer, minimum: 640, maximum: 9216, default: 1500, description: Of the network between them.}
      cost: {type: integer, minimum: 1, maximum: 1000, default: 1}
  Facility:
    type: object
    required: [name, settings, up, detail, pipelines]
    properties:
      name: *text
      settings: {type: object, description: "A Processor, a Slice or a Tunnel."}
      up: *flag
      detail: *text
      pipelines: *texts
  Action:
    type: object
    required: [pipeline, statement, action, flow, until]
    properties: {pipeline: *text, statement: *text, action: {type: string, enum: [drop, limit, detour]}, flow: *text, until: *time}
  Configuration:
    type: object
    properties:
      pipelines: {type: object, description: "Each one's EPL, by name.", additionalProperties: *text}
      rules: {type: object, description: By name., additionalProperties: {$ref: "#/definitions/FlowEntry"}}
      capacities: {type: object, description: By switch., additionalProperties: {$ref: "#/definitions/Demand"}}
      processors: {type: object, description: By name., additionalProperties: {$ref: "#/definitions/Processor"}}
      slices: {type: object, description: By name., additionalProperties: {$ref: "#/definitions/Slice"}}
      tunnels: {type: object, description: By name., additionalProperties: {$ref: "#/definitions/Tunnel"}}
