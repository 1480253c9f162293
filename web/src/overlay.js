// What lies over the picture, as elements: bars, fades, titles, subtitles and options. Text is only ever set as text.

/** @import { Vector } from "./frame.js" */
/** @import { Shown, Title } from "./playback.js" */

// It is a layer, so that any rule of the page's own wins over it.
const STYLE = `@layer shotlist {
  .shotlist { position: absolute; overflow: hidden; pointer-events: none; font-family: system-ui, sans-serif; color: #f5f5f5 }
  .shotlist-fade, .shotlist-opening, .shotlist-title { position: absolute }
  .shotlist-fade { inset: 0 }
  .shotlist-opening { box-shadow: 0 0 0 100vmax #000; display: flex; flex-direction: column; justify-content: end; align-items: center;
    gap: 0.3em; box-sizing: border-box; padding: 1em 5% }
  .shotlist-title { white-space: pre; line-height: 1.25 }
  .shotlist-title small { position: absolute; left: 0; bottom: 100%; font-size: 0.4em }
  .shotlist-subtitles { white-space: pre-line; text-align: center; text-wrap: balance; paint-order: stroke;
    -webkit-text-stroke: 0.15em rgb(0 0 0 / 85%) }
  .shotlist-options { display: grid; gap: 0.25em; min-width: 35% }
  .shotlist-options button { pointer-events: auto; cursor: pointer; font: inherit; font-size: 0.85em; color: inherit;
    padding: 0.3em 1em; border: 0.08em solid transparent; border-radius: 0.3em; background: rgb(0 0 0 / 65%) }
  .shotlist-options button:is(:hover, :focus-visible) { border-color: currentcolor; outline: none }
}`;
/** The height of a capital in the usual fonts, in ems. */
const CAPITAL = 0.72;
const SUBTITLE_SIZE = 0.03;

/** @type {CSSStyleSheet | undefined} */
let sheet;

/** @param {HTMLElement} parent @param {string} className @param {string} [tag] */
function add(parent, className, tag = "div") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, dir: "auto" }));
}

/** @param {Vector} color */
function cssColor(color) {
  return `color(srgb-linear ${color.join(" ")})`;
}

export class Overlay {
  element = Object.assign(document.createElement("div"), { className: "shotlist", hidden: true });
  #fade = add(this.element, "shotlist-fade");
  #opening = add(this.element, "shotlist-opening");
  #titles = add(this.element, "shotlist-titles");
  #subtitles = add(this.#opening, "shotlist-subtitles");
  #options = add(this.#opening, "shotlist-options");
  #shown = { titles: "", options: "" };
  /** The family that each font file has been loaded as. @type {Map<string | undefined, string>} */
  #families = new Map();
  #canvas;
  #choose;

  /** @param {HTMLElement} canvas It is laid over this. @param {(option: string) => void} choose */
  constructor(canvas, choose) {
    if (!sheet) {
      sheet = new CSSStyleSheet();
      sheet.replaceSync(STYLE);
      document.adoptedStyleSheets.push(sheet);
    }
    this.#subtitles.ariaLive = "polite";
    this.#canvas = canvas;
    this.#choose = choose;
  }

  /** @param {string} file @param {() => Promise<Uint8Array<ArrayBuffer>>} read */
  async loadFont(file, read) {
    if (this.#families.has(file)) return;
    const family = `shotlist-${Math.random().toString(36).slice(2)}`;
    document.fonts.add(await new FontFace(family, await read()).load());
    this.#families.set(file, `${family}, system-ui, sans-serif`);
  }

  /** @param {Shown} [shown] With none, it hides. */
  show(shown) {
    this.element.hidden = !shown;
    if (!shown) return;
    if (!this.element.isConnected) this.#canvas.after(this.element);
    const { offsetLeft, offsetTop, offsetWidth, offsetHeight } = this.#canvas;
    this.#place(this.element, [offsetLeft, offsetTop, offsetWidth, offsetHeight]);
    this.#place(this.#opening, shown.opening);
    Object.assign(this.#fade.style, { background: cssColor(shown.fadeColor), opacity: shown.fade });
    this.element.lang = shown.language ?? "";
    this.#opening.style.fontSize = `${(SUBTITLE_SIZE * Math.min(shown.frameHeight, offsetWidth)) / CAPITAL}px`;
    this.#opening.style.fontFamily = this.#families.get(shown.font) ?? "";
    if (this.#subtitles.textContent !== shown.subtitles) this.#subtitles.textContent = shown.subtitles;

    const [titles, options] = [JSON.stringify(shown.titles), JSON.stringify(shown.options)];
    if (titles !== this.#shown.titles) {
      this.#titles.replaceChildren();
      shown.titles.forEach((title) => this.#addTitle(title));
    }
    if (options !== this.#shown.options) {
      this.#options.replaceChildren();
      for (const { id, text } of shown.options) {
        Object.assign(add(this.#options, "", "button"), { textContent: text, onclick: () => this.#choose(id) });
      }
      this.#options.querySelector("button")?.focus({ preventScroll: true });
    }
    this.#shown = { titles, options };
  }

  /** @param {HTMLElement} element @param {number[]} box */
  #place(element, box) {
    const [left, top, width, height] = box.map((pixels) => `${pixels}px`);
    Object.assign(element.style, { left, top, width, height });
  }

  /** @param {Title} title */
  #addTitle({ text, label, font, at, height, align, tracking, color, opacity }) {
    const element = Object.assign(add(this.#titles, "shotlist-title"), { textContent: text });
    if (label) add(element, "", "small").textContent = label;
    Object.assign(element.style, {
      left: `${at[0]}px`,
      top: `${at[1]}px`,
      translate: `${-50 * (align + 1)}% -50%`,
      textAlign: ["left", "center", "right"][align + 1],
      fontSize: `${height / CAPITAL}px`,
      fontFamily: this.#families.get(font) ?? "",
      letterSpacing: `${tracking}em`,
      color: cssColor(color),
      opacity,
    });
  }
}
