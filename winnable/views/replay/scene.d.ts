// What Python sends: winnable/core/scene.py.
type Point = [x: number, y: number];
type Area = [left: number, top: number, width: number, height: number];
type Place = [name: string, x: number, y: number, state: string];
type Slot = [x: number, y: number, name: string];

interface Frame {
  places: Place[];
  status: string;
  captions: string[];
  trail: Point[];
  buried: [caption: string, cards: string[]][];
}

interface Scene {
  kind: "cards" | "board" | "text";
  size: Point;
  slots: Slot[];
  frames: Frame[];
}

/** A card or piece on the screen. `shown` differs from `home` while it is being dragged. */
interface Sprite {
  node: SVGElement;
  name: string;
  state: string;
  home: Point;
  shown: Point;
}

interface ReplayLine {
  scene: Scene;
  opensAt: number;
  better: Record<number, Point[]>;
}
