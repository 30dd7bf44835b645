// Keeping a game: in the tab's history, in its address, and in the browser for next time.

const PREFIX = "#game=";
const ADDRESS_MS = 300; // changing the address is slow, so it waits until the cards have landed
const LAST = "winnable.game";

/** @type {Omit<Sitting, "setup">} */
export const FRESH = {
  follow: false,
  entries: [],
  moves: [],
  joined: [],
  at: 0,
  side: "",
  strength: "",
};

/** @param {BlobPart} data @param {CompressionStream | DecompressionStream} stream */
const piped = (data, stream) => new Response(new Blob([data]).stream().pipeThrough(stream));

/** @param {Sitting} sitting */
export async function linkTo(sitting) {
  const packed = await piped(
    JSON.stringify(sitting),
    new CompressionStream("deflate"),
  ).arrayBuffer();
  const text = btoa(
    Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""),
  );
  const letters = text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `${location.origin}/${PREFIX}${letters}`;
}

/** @param {string} letters @returns {Promise<Sitting>} */
async function unpacked(letters) {
  try {
    const text = atob(letters.replaceAll("-", "+").replaceAll("_", "/"));
    const bytes = Uint8Array.from(text, (letter) => letter.charCodeAt(0));
    const sitting = {
      ...FRESH,
      ...(await piped(bytes, new DecompressionStream("deflate")).json()),
    };
    if ([sitting.entries, sitting.moves, sitting.joined].every(Array.isArray)) return sitting;
  } catch {
    // The message below is clearer than the browser's.
  }
  throw new Error("This link is damaged, or was cut short.");
}

/**
 * Storage may be switched off or full, and browsers ration changes to the history.
 * @template T
 * @param {() => T} action
 */
function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** @param {string} key @param {unknown} value */
export const store = (key, value) =>
  attempt(() => localStorage.setItem(key, JSON.stringify(value)));

/** @param {string} key */
export const stored = (key) => attempt(() => JSON.parse(localStorage.getItem(key) ?? "null"));

let keepings = 0;

/**
 * A new game gets its own entry in the history, so Back returns to the last.
 * @param {Sitting} sitting
 * @param {boolean} isNew
 */
export async function keep(sitting, isNew) {
  const keeping = ++keepings;
  attempt(() => history[isNew ? "pushState" : "replaceState"](sitting, ""));
  store(LAST, sitting);
  await new Promise((wake) => setTimeout(wake, ADDRESS_MS));
  if (keeping !== keepings) return;
  const link = await linkTo(sitting);
  if (keeping === keepings) attempt(() => history.replaceState(sitting, "", link));
}

/**
 * The game that this entry of the history stands for.
 * @returns {Promise<Sitting | null>}
 */
export async function kept() {
  keepings++;
  if (history.state) return history.state;
  return location.hash.startsWith(PREFIX)
    ? unpacked(location.hash.slice(PREFIX.length))
    : stored(LAST);
}
