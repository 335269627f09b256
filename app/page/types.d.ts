// What the server's JSON holds. docs/server.md describes the routes.

type Category = "win" | "cursed-win" | "draw" | "blessed-loss" | "loss" | "unknown";
type ViewName = "explore" | "review" | "report" | "edit" | "play" | "train";
type Result = "win" | "draw" | "loss";

interface NamedMove {
  uci: string;
  san: string;
}

interface Step extends NamedMove {
  fen: string;
}

interface Valued {
  category: Category;
  dtw: number | null;
  dtw_at_most?: number;
}

interface Distances {
  wins: number[];
  losses: number[];
  longest_win?: { plies: number; fen: string };
  longest_loss?: { plies: number; fen: string };
}

interface SideStatistics extends Record<"win" | "cursed_win" | "draw" | "blessed_loss" | "loss", number> {
  dtz: Distances | null;
  dtw: Distances | null;

  // Only a partial table has the fields below.
  undecided?: number;
  dtz_at_most?: Distances;
  dtw_at_most?: Distances | null;
}

interface Statistics {
  material: string;
  white: SideStatistics;
  black: SideStatistics;
}

// The `own_` fields are for the side that makes the move. The others are for the side to move after it.
interface ProbedMove extends Step, Valued {
  own_category: Category;
  own_dtz: number | null;
  own_dtz_at_most?: number;
}

interface Exploration extends Valued, Shown {
  dtz: number | null;
  verdict: string;
  undecided: boolean;
  source?: string;
  reason?: string;
  warning?: string;
  outcome?: string;
  file_fault: boolean;
  moves: ProbedMove[];
  line: Step[];
  stats: Statistics | null;
}

type ResultMap = Record<string, Valued & { fen: string }>;

interface Price {
  tables: number;
  disk_bytes: number;
  memory_bytes: number;
  seconds: number;
}

type Cost = (Price | { refusal: string }) & { partial?: Price };

interface Build {
  phase: "none" | "building" | "done" | "cancelled" | "failed";
  share_done: number;
  tables_done: number;
  tables: number;
  table: string;
  seconds: number;
  error: string;
}

interface Task {
  id: string;
  phase: "none" | "running" | "done" | "stopped" | "failed";
  seconds: number;
  error: string;

  // The page adds these. See `follow`.
  isCutOff?: boolean;
  isReplaced?: boolean;
}

// For the side to move. A result is proved, and an estimate is in centipawns.
interface Finding {
  result: Result | null;
  estimate: number | null;
}

// The values are for the side that makes the move.
interface MoveFinding extends Finding {
  uci: string;
  line?: Step[];
}

interface LiveFindings extends Task {
  result: Result | null;
  depth: number;
  nodes: number;
  moves: MoveFinding[];

  // A public server sets it until the search has its turn.
  waiting?: boolean;
}

interface Proof extends Task, Shown {
  result: Result | null;
  kept: boolean;
  nodes: number;
  line: Step[];
  positions?: number;
  attacker?: string;
  replies?: number;
  replies_proved?: number;
}

interface RecordedMove extends Step {
  glyphs: string[];
  comments: string[];
  variations: { comments: string[]; moves: RecordedMove[] }[];
}

interface GameRecord {
  id: string;
  rules: string;
  start: string;
  tags: Record<string, string | undefined>;
  machines: boolean[];
  result: string;
  outcome: string | null;
  comments: string[];
  moves: RecordedMove[];
  earlier_moves: string;
  clocks: (number | null)[][];
  notices: string[];
  title: string;
  text: string;
}

// Marks a mistake. The first move is ply 1. If `gave_away` is null, the mark is based only on an estimate.
interface Mark {
  ply: number;
  gave_away: Result | null;
  better_keeps: Result | null;
  better: Step;
}

interface ReviewFindings extends Task {
  share_done: number;
  summary: string;
  values: Finding[];
  marks: Mark[];
}

interface GameState {
  id: string;
  version: string;
  save: string;
  hourglass: boolean;
  rules: string;
  start: string;
  fen: string;
  machines: boolean[];
  strength: number;
  check: boolean;
  result: string;
  outcome: string | null;
  clocks: (number | null)[];
  moves: NamedMove[];
  legal: NamedMove[];
  hint?: { uci: string; exact: boolean; words: string };
  notices?: string[];
}

interface FileState extends Task {
  share_done: number;
  games: number;
  players: { name: string; games: number }[];
}

interface GameList {
  matches: number;
  games: { number: number; title: string }[];
}

interface Slip {
  game: number;
  fen: string;
  text: string;
}

// The counts and the category are from the player's side. A tree's root has no move.
interface Opening extends Partial<NamedMove> {
  fen: string;
  games: number;
  score: number | null;
  missed_win: number;
  lost_early: number;
  category: Result | "unknown";
  better?: string | null;
  missed_win_examples: Slip[];
  lost_early_examples: Slip[];
  has_replies: boolean;
}

interface Report extends Task {
  file: string;
  player: string;
  share_done: number;
  games: number;
  early_moves: number;
  thorough: boolean;
  puzzles: number;
  unsettled: number;
  errors: number;
  first_error: string;
  trees: (Opening & { rules: string; color: string })[];
}

interface Exercise extends Shown {
  start: string;
  task: string;
  achieved: boolean;
  ending: string | null;
  moves: NamedMove[];
  legal: NamedMove[];
  ruling?: "right" | "wrong" | "unproved";
  right_moves?: string[];
  remark?: string;
}

interface RuleSet {
  name: string;
  royal: boolean;
  castling: boolean;
  en_passant: boolean;
}

interface About {
  public: boolean;
  searches: boolean;
  usual_rules: string;
  usual_board: string;
  rules: RuleSet[];
  boards: { name: string; board: string }[];
}

// The types below are used only within the page, and do not come from the server.

interface Shown {
  rules: string;
  fen: string;
}

// Here `category` is for the side that makes the move, and may come from the tables, a proof or the live search.
interface JudgedMove extends ProbedMove {
  estimate: number | null;
  line: Step[];
  isBest: boolean;
}

// A move of the user's variations. `from` has the UCI moves from the game's start to the position before it.
interface TriedMove extends Step {
  from: string;
}

// `number` is that of the puzzle that was opened last.
interface Puzzles {
  name: string;
  rules: string;
  positions: string[];
  number: number;
}

// `used` is the time of the last change.
type Stored<T> = T & { id: string; used: number };

// What the browser keeps, by the name of its store. Later releases must go on reading these.
interface Kept {
  games: Stored<{ rules: string; save: string; title: string; plies: number; outcome: string | null }>;

  // `tried` is in the order in which the moves were made. `file` and `number` say where the game came from.
  reviews: Stored<{
    rules: string;
    text: string;
    title: string;
    tried: TriedMove[];
    removed: TriedMove[][];
    file: string;
    number: number;
  }>;

  files: Stored<{ name: string; blob: Blob; games: number; players: FileState["players"] }>;

  // `puzzle` is the exercise's number among the puzzles, or 0.
  training: Stored<{
    title: string;
    rules: string;
    start: string;
    hold?: number;
    puzzle: number;
    lastPuzzle: number;
    moves: string[];
    mistakes: number;
  }>;

  puzzles: Stored<Omit<Puzzles, "number">>;
}

// The moves that led to an explored position. The last `added` of them came with one click.
interface Trail {
  start: string;
  steps: { uci: string; fen: string }[];
  added: number;
}

// What the address holds. `at` is the review's position, and `opening` the report's.
interface Place extends Shown {
  view: ViewName;
  game: string;
  review: string;
  at: string;
  file: string;
  opening: string;
}

// What a view may ask of the page.
interface Page {
  about: About;
  place: Place;
  setup: import("./setup.js").Setup;

  // Goes to a new place and shows it. `move` is the move that leads there.
  go(change: Partial<Place>, options?: { replace?: boolean; move?: string; trail?: Trail }): void;

  // Updates the place and the URL, without redrawing the page or adding to the history.
  note(change: Partial<Place>): void;

  playFrom(position: Shown): Promise<void>;
  review(file: Blob): Promise<void>;
  reviewGame(file: import("./kept/file.js").GameFile, choice: { game: number; at: string }): Promise<void>;
  train(puzzles: Omit<Puzzles, "number">): Promise<void>;
}

interface View {
  // For each keyboard shortcut, the id of the button that it presses.
  keys: Record<string, string | undefined>;

  // The position on the board, if it is a game's.
  shown: Shown | null;

  show(lastMove: string): Promise<void>;
  leave(): void;

  // Takes a typed move, in the views that have the field.
  type?(move: string): Promise<void>;
}
