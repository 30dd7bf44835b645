// What the server sends: winnable/web/sittings.py.

/** A move as its game writes it. The page only passes it back. */
type Move = unknown;

interface Offer {
  moves: Move[];
  text: string;
  lifted: number[];
  targets: Area[];
  route: Point[];
  draws: boolean;
}

interface Shown {
  title: string;
  rules: string;
  explanation: string;
  scene: Scene;
  offers: Offer[];
  ending: string;
  won: boolean;
  turn: string;
  finish: Move[];
  questions: { place: number; where: string; drawn: number | null }[];
  unseen: string[];
  rows: [number: string, text: string][];
  moves?: Move[];
}

interface Answer {
  text: string;
  verdict: string;
  key: string;
  lines: { figure: string; text: string; moves: Move[] }[];
  marked: string[];
  play: Move[];
  back: number | null;
  remarks: string[];
  better: Record<number, Move[]>;
  notes?: string[];
}

interface Topic {
  name: string;
  label: string;
  watches: boolean;
  needsAllCards: boolean;
  needsMoves: boolean;
}

interface RuleField {
  name: string;
  label: string;
  help: string;
  usual: string;
  choices: string[];
}

interface About {
  name: string;
  title: string;
  rules: RuleField[];
  moreRules: string[];
  numberings: string[];
  isDealt: boolean;
  isGraded: boolean;
  pastes: string;
  sides: string[];
  strengths: string[];
  topics: Topic[];
}

/** A whole game: all that a link holds. */
interface Sitting {
  setup: { game: string };
  follow: boolean;
  /** The cards entered, in order, each with its place in the deal. */
  entries: [place: number, card: string][];
  moves: Move[];
  /** The moves that were made together with the one before, and are undone with it. */
  joined: number[];
  at: number;
  side: string;
  /** Empty if there is no opponent. */
  strength: string;
}
