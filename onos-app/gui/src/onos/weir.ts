// Puts the page and the topology overlay into ONOS's GUI, which is an AngularJS app.

interface Module {
  controller(name: string, injected: unknown[]): Module;
  run(injected: unknown[]): Module;
}
declare const angular: { module(name: string, requires: string[]): Module };

interface Sockets {
  sendEvent(type: string, payload: object): void;
  bindHandlers(handlers: object): void;
  unbindHandlers(handlers: object): void;
}

const REFRESH_MS = 2000;

function showPage(scope: { page: string }, themes: { theme(): string }): void {
  scope.page = `/onos/weir/ui/?theme=${themes.theme()}`;
}

function addOverlay(
  overlays: { register(overlay: object): void },
  sockets: Sockets,
  flash: { flash(text: string): void },
  root: { $on(event: string, listener: () => void): void },
): void {
  let names: string[] = [];
  let shown: string | undefined;
  let timer: number | undefined;

  const highlight = () => sockets.sendEvent("weirHighlight", { name: shown ?? "" });
  const step = (by: number) => {
    shown = names.at((names.indexOf(shown ?? "") + by) % names.length);
    flash.flash(shown ?? "Weir has no pipeline");
    highlight();
  };
  const handlers = {
    weirPipelines(reply: { names: string[] }) {
      names = reply.names;
      if (names.length > 0 && !names.includes(shown ?? "")) {
        step(1);
      }
    },
  };

  // ONOS does not deactivate an overlay when the user leaves the topology.
  root.$on("$routeChangeStart", () => clearInterval(timer));
  overlays.register({
    overlayId: "weir",
    glyphId: "m_intentTraffic",
    tooltip: "Weir's pipelines",
    activate() {
      sockets.bindHandlers(handlers);
      timer = setInterval(highlight, REFRESH_MS);
      highlight();
    },
    deactivate() {
      sockets.unbindHandlers(handlers);
      clearInterval(timer);
      shown = undefined;
      highlight();
    },
    keyBindings: {
      leftArrow: { cb: () => step(-1), tt: "Previous pipeline", gid: "m_prev" },
      rightArrow: { cb: () => step(1), tt: "Next pipeline", gid: "m_next" },
      _keyOrder: ["leftArrow", "rightArrow"],
    },
  });
}

angular
  .module("ovWeir", [])
  .controller("OvWeirCtrl", ["$scope", "ThemeService", showPage])
  .run(["TopoOverlayService", "WebSocketService", "FlashService", "$rootScope", addOverlay]);

export {};
