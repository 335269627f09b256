// The two clocks of a game. They count down locally from the times that the server last sent.
import { setText } from "../dom.js";
import { clockText } from "../words.js";

export class Clocks {
  #ticking = 0;

  /**
   * @param {(number | null)[]} times in milliseconds
   * @param {number | null} running the side whose clock runs
   * @param {boolean} isHourglass whether the other side gains the time that it uses
   */
  show(times, running, isHourglass) {
    this.hold();
    const start = performance.now();
    const draw = () => {
      const spent = running === null ? 0 : performance.now() - start;
      for (const [side, left] of times.entries()) {
        const change = side === running ? -spent : Number(isHourglass) * spent;
        setText(`clock-${side}`, left === null ? "" : clockText(left + change));
      }
    };
    draw();
    if (running !== null) this.#ticking = setInterval(draw, 100);
  }

  hold() {
    clearInterval(this.#ticking);
  }
}
