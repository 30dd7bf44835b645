// Talking to the server.

const SILENT = "The server does not answer. Your game is kept: start `winnable play` again.";

/**
 * @param {string} route
 * @param {object} body
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function post(route, body, signal) {
  let response, answer;
  try {
    response = await fetch(`/table/${route}`, {
      method: "POST",
      body: JSON.stringify(body),
      signal,
    });
    answer = await response.json();
  } catch (error) {
    throw signal?.aborted ? error : new Error(SILENT);
  }
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/**
 * What the server needs of a sitting.
 * @param {Sitting} sitting
 */
export const request = ({ setup, follow, entries, moves, at, side, strength }) => ({
  ...{ setup, follow, moves, at, side, strength },
  names: Object.fromEntries(entries),
});

/** @returns {Promise<boolean>} */
export const isCompiling = () =>
  fetch("/api/status")
    .then((response) => response.json())
    .then(
      (status) => status.compiling,
      () => false,
    );
