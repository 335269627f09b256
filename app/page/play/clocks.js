// The two clocks of a game. They count down locally from the times that the server last sent.
import { setText } from "../dom.js";

/** @param {number} milliseconds */
function clockText(milliseconds) {
  const seconds = Math.floor(Math.max(milliseconds, 0) / 100) / 10;
  const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, Math.floor(seconds) % 60];
  const whole = parts
    .slice(seconds < 3600 ? 1 : 0)
    .map((part, index) => String(part).padStart(index === 0 ? 1 : 2, "0"))
    .join(":");
  return seconds < 20 ? whole + (seconds % 1).toFixed(1).slice(1) : whole;
}

export class Clocks {
  #ticking = 0;

  /**
   * @param {(number | null)[]} times in milliseconds
   * @param {number | null} running the side whose clock runs
   */
  show(times, running) {
    this.hold();
    const start = performance.now();
    const draw = () => {
      for (const [side, left] of times.entries())
        setText(
          `clock-${side}`,
          left === null ? "" : clockText(left - (side === running ? performance.now() - start : 0)),
        );
    };
    draw();
    if (running !== null) this.#ticking = setInterval(draw, 100);
  }

  hold() {
    clearInterval(this.#ticking);
  }
}
