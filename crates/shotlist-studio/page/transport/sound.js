// The film's sound. The server mixes it a reel at a time; here the reels are played and measured for the waveform.

import { bytes } from "../core/api.js";
import { state } from "../core/state.js";

/** Seconds in a reel. */
const REEL = 10;
const KEPT_REELS = 12;
const PEAKS_PER_SECOND = 100;
const SAMPLE_RATE = 48000;
/** A view wider than this many seconds shows only the waveform that is known already. */
const WIDEST = 600;

/** @type {Map<number, Promise<AudioBuffer>>} */
const reels = new Map();
/** @type {Map<number, {mix: string, peaks: Float32Array}>} */
const waveforms = new Map();
let mix = "";

/** @type {AudioContext | undefined} */
let speakers;
/** Stops what is playing. */
let playing = new AbortController();

/** @param {number} index */
const isHeard = (index) =>
  !!state.outline?.sounds.some(({ start, end }) => start < (index + 1) * REEL && end > index * REEL);

/** @param {number} index */
function reel(index) {
  if (mix !== state.outline?.mix) reels.clear();
  const wanted = (mix = state.outline?.mix ?? "");
  const load = async () => {
    const wav = await bytes("sound", { version: state.version, from: index * REEL, to: (index + 1) * REEL });
    const buffer = await new OfflineAudioContext(2, 1, SAMPLE_RATE).decodeAudioData(wav);
    waveforms.set(index, { mix: wanted, peaks: measure(buffer) });
    return buffer;
  };
  const buffer = reels.get(index) ?? load();
  reels.delete(index);
  reels.set(index, buffer);
  if (reels.size > KEPT_REELS) reels.delete([...reels.keys()][0]);
  return buffer;
}

/** @param {AudioBuffer} buffer */
function measure(buffer) {
  const peaks = new Float32Array(REEL * PEAKS_PER_SECOND);
  for (let channel = 0; channel < buffer.numberOfChannels; channel++) {
    const samples = buffer.getChannelData(channel);
    for (let at = 0; at < samples.length; at++) {
      const column = Math.floor((at * PEAKS_PER_SECOND) / SAMPLE_RATE);
      peaks[column] = Math.max(peaks[column], Math.abs(samples[at]));
    }
  }
  return peaks;
}

/** The loudest sample between two times, as far as is known. @param {number} from @param {number} to */
export function peak(from, to) {
  let most = 0;
  const [first, each] = [Math.floor(from * PEAKS_PER_SECOND), REEL * PEAKS_PER_SECOND];
  const last = Math.max(first, Math.ceil(to * PEAKS_PER_SECOND) - 1);
  for (let index = Math.floor(first / each); index * each <= last; index++) {
    const peaks = waveforms.get(index)?.peaks.subarray(Math.max(0, first - index * each), last + 1 - index * each);
    most = Math.max(most, ...(peaks ?? []));
  }
  return most;
}

/** Measures one more reel of the timeline's view. False if there was none left to do. */
export async function measureNext() {
  const [from, to] = state.view;
  for (const [index, known] of waveforms)
    if (known.mix !== state.outline?.mix && (to - from > WIDEST || !isHeard(index))) waveforms.delete(index);
  for (let index = Math.max(0, Math.floor(from / REEL)); to - from <= WIDEST && index * REEL < to; index++) {
    if (waveforms.get(index)?.mix === state.outline?.mix || !isHeard(index)) continue;
    reels.delete(index);
    await reel(index);
    return true;
  }
  return false;
}

export function silence() {
  playing.abort();
}

/**
 * Plays the film's sound between two times.
 * @param {number} from @param {number} to @param {number} speed
 * @param {number} began The `performance.now()` at which the picture was at `from`.
 */
export async function playSound(from, to, speed, began) {
  silence();
  if (!state.outline?.sounds.length) return;
  const { signal } = (playing = new AbortController());
  const context = (speakers ??= new AudioContext({ sampleRate: SAMPLE_RATE }));
  await context.resume();
  const origin = context.currentTime - (context.outputLatency || 0) - (performance.now() - began) / 1000;
  for (let index = Math.floor(from / REEL); index * REEL < to && !signal.aborted; index++) {
    // On a whole sample, so that reels join without a click.
    const due = Math.round((origin + (index * REEL - from) / speed) * SAMPLE_RATE) / SAMPLE_RATE;
    await new Promise((resolve) => setTimeout(resolve, (due - context.currentTime - REEL / 2) * 1000));
    const buffer = !signal.aborted && isHeard(index) && (await reel(index));
    const start = Math.max(due, origin, context.currentTime);
    const offset = (start - due) * speed;
    const length = Math.min(REEL, to - index * REEL) - offset;
    if (!buffer || signal.aborted || length <= 0) continue;
    const source = new AudioBufferSourceNode(context, { buffer, playbackRate: speed });
    source.connect(context.destination);
    source.start(start, offset, length);
    const stop = () => source.stop();
    signal.addEventListener("abort", stop);
    source.onended = () => signal.removeEventListener("abort", stop);
  }
}
