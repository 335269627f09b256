// The editor's palette.
import { POWER_UPS } from "../board/overlay.js";
import { nameOfMan } from "../fen.js";

/** @param {string} letters */
const menOf = (letters) =>
  [...letters].map((letter) => ({
    letter,
    name: nameOfMan(letter),
    help: "click a square to place it, and again to remove it.",
  }));

/** @type {{letter: string, name: string, help: string, path?: string}[]} */
export const TOOLS = [
  ...menOf("KQRBNP"),
  {
    letter: "move",
    name: "Move",
    help: "drag the men and the power-ups about.",
    path: "M.5 .2V.8M.2 .5H.8M.41 .29 .5 .2 .59 .29M.41 .71 .5 .8 .59 .71M.29 .41 .2 .5 .29 .59M.71 .41 .8 .5 .71 .59",
  },
  {
    letter: "",
    name: "Erase",
    help: "click a square to empty it, or drag over holes and power-ups.",
    path: "M.8 .76H.36L.2 .6 .56 .24 .8 .48 .52 .76M.34 .46 .58 .7",
  },
  { letter: "*", name: "Hole", help: "drag to draw. No man lands on one, and only a knight crosses it." },
  ...menOf("kqrbnp"),
  ...POWER_UPS,
];
