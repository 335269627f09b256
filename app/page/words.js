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
  return `about ${seconds < 100 ? counted(Math.round(seconds), "second", "seconds") : `${Math.round(seconds / 60)} minutes`}`;
}
