// What the server's JSON holds. docs/server.md describes the routes.

type Category = "win" | "cursed-win" | "draw" | "blessed-loss" | "loss" | "unknown";
type ViewName = "explore" | "edit" | "play";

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

  // Of a partial table.
  undecided?: number;
  dtz_at_most?: Distances;
  dtw_at_most?: Distances | null;
}

interface Statistics {
  material: string;
  white: SideStatistics;
  black: SideStatistics;
}

interface Exploration extends Valued {
  fen: string;
  dtz: number | null;
  verdict: string;
  undecided: boolean;
  source?: string;
  reason?: string;
  moves: (Step & Valued & { own_dtz: number | null; own_dtz_at_most?: number })[];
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

type Cost = Price | { refusal: string; partial?: Price };

interface Build {
  phase: "none" | "building" | "done" | "cancelled" | "failed";
  share_done: number;
  tables_done: number;
  tables: number;
  table: string;
  seconds: number;
  error: string;
}

interface GameState {
  id: string;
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
  hint?: { uci: string; words: string };
  notices?: string[];
  games?: string[];
}

interface About {
  usual_rules: string;
  usual_board: string;
  rules: { name: string; royal: boolean }[];
  boards: { name: string; board: string }[];
}

// What the address holds.
interface Place {
  view: ViewName;
  rules: string;
  fen: string;
  game: string;
}

// What a view may ask of the page.
interface Page {
  about: About;
  place: Place;

  // `move` is the one that leads there.
  go(change: Partial<Place>, options?: { replace?: boolean; move?: string }): void;
}

interface View {
  show(lastMove: string): Promise<void>;
  leave(): void;
}
