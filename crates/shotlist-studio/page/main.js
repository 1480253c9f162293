// Puts the page together.

import { setUpCommands } from "./commands.js";
import { setUpCurves } from "./curves.js";
import { byId } from "./dom.js";
import { followFilm } from "./film.js";
import { setUpFindings } from "./findings.js";
import { setUpInspector } from "./inspector.js";
import { complain } from "./news.js";
import { setUpProbe } from "./probe.js";
import { setUpSource } from "./source.js";
import { setUpStage } from "./stage.js";
import { state, update, watch } from "./state.js";
import { setUpTimeline } from "./timeline.js";
import { setUpTransport } from "./transport.js";
import { setUpViewer } from "./viewer.js";

function setUpTabs() {
  for (const tab of byId("tabs").querySelectorAll("button")) {
    const panel = tab.dataset.panel ?? "";
    const show = () => {
      tab.ariaSelected = `${state.panel === panel}`;
      byId(panel).hidden = state.panel !== panel;
    };
    tab.addEventListener("click", () => update({ panel }));
    watch(["panel"], show);
    show();
  }
}

addEventListener("unhandledrejection", (event) => complain(event.reason));

watch(["status", "outline"], () => {
  const title = state.outline?.title || state.status?.file || "";
  byId("title").textContent = title;
  byId("file").textContent = state.outline?.title ? (state.status?.file ?? "") : "";
  document.title = `${title} · Shotlist studio`;
});
watch(["beside"], () => {
  byId("stage").hidden = state.beside !== "stage";
  byId("source").hidden = state.beside !== "text";
});

setUpTabs();
setUpCommands();
setUpTransport();
setUpViewer();
setUpStage();
setUpTimeline();
setUpCurves();
setUpInspector();
setUpProbe();
setUpFindings();
setUpSource();
followFilm();
