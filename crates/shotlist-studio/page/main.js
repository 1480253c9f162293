// Puts the page together.

import { setUpCommands } from "./commands.js";
import { byId } from "./core/dom.js";
import { followFilm } from "./core/film.js";
import { complain } from "./core/news.js";
import { state, update, watch } from "./core/state.js";
import { setUpAssets } from "./making/assets.js";
import { setUpFind } from "./making/find.js";
import { setUpScene } from "./making/scene.js";
import { setUpScript } from "./making/script.js";
import { setUpFindings } from "./panels/findings.js";
import { setUpInspector } from "./panels/inspector.js";
import { setUpProbe } from "./panels/probe.js";
import { setUpSource } from "./panels/source.js";
import { setUpStage } from "./stage/stage.js";
import { setUpCurves } from "./timeline/curves.js";
import { setUpTimeline } from "./timeline/timeline.js";
import { setUpTransport } from "./transport/transport.js";
import { setUpVideo } from "./transport/video.js";
import { setUpViews } from "./transport/views.js";
import { setUpViewer } from "./viewer/viewer.js";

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

watch(["drawer"], () => {
  byId("drawer").hidden = !state.drawer;
  for (const name of ["scene", "script", "assets"]) byId(name).hidden = state.drawer !== name;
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
setUpScene();
setUpScript();
setUpAssets();
setUpFind();
setUpViews();
setUpVideo();
followFilm();
