// A film's sounds, through Web Audio.

/** @import { Bus, SoundChange, SoundStart } from "./playback.js" */

/**
 * @typedef {object} Voice One playing of a sound.
 * @property {SoundStart} start
 * @property {GainNode} gain
 * @property {AudioBufferSourceNode} [source] It is missing while it is paused, since a source cannot be.
 * @property {number} position Seconds into the file, as of `asOf` on the context's clock.
 * @property {number} asOf
 */

export class Sounds {
  /** @type {Map<string, AudioBuffer>} */
  #buffers = new Map();
  /** @type {Map<number, Voice>} */
  #voices = new Map();

  /** @param {AudioContext} context */
  constructor(context) {
    this.context = context;
    const bus = () => {
      const gain = context.createGain();
      gain.connect(context.destination);
      return gain;
    };
    /** Set their gains, or connect them elsewhere. @type {Record<Bus, GainNode>} */
    this.buses = { music: bus(), voice: bus(), effect: bus() };
  }

  /** Makes a file ready to play. @param {string} file @param {() => Promise<Uint8Array<ArrayBuffer>>} read */
  async load(file, read) {
    if (!this.#buffers.has(file)) this.#buffers.set(file, await this.context.decodeAudioData((await read()).buffer));
  }

  /** @param {SoundChange} change */
  change(change) {
    if (change.kind === "start") {
      const gain = this.context.createGain();
      gain.connect(this.buses[change.bus]);
      this.#voices.set(change.id, { start: change, gain, position: change.from, asOf: 0 });
    }
    const voice = this.#voices.get(change.id);
    if (!voice) return;
    const now = this.context.currentTime;
    voice.position += (now - voice.asOf) * (voice.source?.playbackRate.value ?? 0);
    voice.asOf = now;
    if ("gain" in change) {
      const buffer = this.#buffers.get(voice.start.file);
      if (!voice.source && buffer) {
        voice.source = new AudioBufferSourceNode(this.context, { buffer, loop: voice.start.looped });
        voice.source.connect(voice.gain);
        voice.source.start(0, voice.start.looped ? voice.position % buffer.duration : voice.position);
        voice.gain.gain.value = change.gain;
      }
      // A gain that steps once a picture would buzz.
      voice.gain.gain.setTargetAtTime(change.gain, now, 0.005);
      if (voice.source) voice.source.playbackRate.value = change.rate;
    } else {
      voice.source?.stop();
      voice.source = undefined;
    }
    if (change.kind === "stop") {
      voice.gain.disconnect();
      this.#voices.delete(change.id);
    }
  }
}
