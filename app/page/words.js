// Numbers and results, as people read them.

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} text */
export const sentence = (text) => capitalised(text).replace(/\.?$/, ".");

/** @type {(number: number, one: string, many: string) => string} */
export const counted = (number, one, many) => `${number.toLocaleString("en")} ${number === 1 ? one : many}`;

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {number} ply as `plyOf` counts */
export const moveNumber = (ply) => `${Math.floor(ply / 2)}${ply % 2 === 0 ? "." : "…"}`;

/** @param {number} nodes */
export const nodesText = (nodes) =>
  `${nodes < 1e6 ? `${Math.ceil(nodes / 1000)}k` : `${(nodes / 1e6).toFixed(1)}M`} nodes`;

/** @param {number} estimate in centipawns */
export const estimateText = (estimate) => `≈ ${estimate < -4 ? "−" : "+"}${(Math.abs(estimate) / 100).toFixed(1)}`;

/** @param {number} bytes */
export function sizeText(bytes) {
  const power = Math.max(1, Math.floor(Math.log2(bytes + 1) / 10));
  const size = bytes / 1024 ** power;
  return `${size < 10 && power > 1 ? size.toFixed(1) : Math.ceil(size)} ${"KMGT"[power - 1]}iB`;
}

/** @param {number} seconds */
export function durationText(seconds) {
  if (seconds < 1) return "under a second";
  if (seconds > 7200) return `about ${Math.round(seconds / 3600)} hours`;
  return `about ${seconds < 100 ? counted(Math.round(seconds), "second", "seconds") : `${Math.round(seconds / 60)} minutes`}`;
}

/** @param {number} milliseconds */
export function clockText(milliseconds) {
  const seconds = Math.floor(Math.max(milliseconds, 0) / 100) / 10;
  const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, Math.floor(seconds) % 60];
  const whole = parts
    .slice(seconds < 3600 ? 1 : 0)
    .map((part, index) => String(part).padStart(index === 0 ? 1 : 2, "0"))
    .join(":");
  return seconds < 20 ? whole + (seconds % 1).toFixed(1).slice(1) : whole;
}
