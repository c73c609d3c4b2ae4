// Talking to `grade open`, and putting what it sends into the page.

const STOPPED = "grade open has stopped, so nothing is being saved. Copy any unsaved answer, then run it again.";

/** GET the path, or POST `body` to it. Resolves to the reply's JSON, and throws its refusal. */
export async function ask(path, body) {
  const sent = body instanceof Blob ? body : JSON.stringify(body);
  const response = await fetch(path, body === undefined ? {} : { method: "POST", body: sent }).catch(() => {
    throw new Error(STOPPED);
  });
  if (!response.ok) throw new Error((await response.text()).replaceAll("`", ""));
  return response.json();
}

let queue = Promise.resolve();

/** Runs tasks one after another, so that a look at the file never overtakes a save. */
export function inTurn(task) {
  const result = queue.then(task);
  queue = result.catch(() => {});
  return result;
}

/** Wraps a task so that calls made while it runs become one more run afterwards. */
export function latestOnly(task) {
  let running = null;
  let again = false;
  const run = async () => {
    do {
      again = false;
      await task().catch(showTrouble);
    } while (again);
    running = null;
  };
  return () => {
    again = true;
    return (running ??= run());
  };
}

const shown = new WeakMap();

/** Put each piece of HTML in the part of its name. One that is unchanged keeps its open folds. */
export function fill(root, parts) {
  for (const [name, html] of Object.entries(parts)) {
    const part = root.querySelector(`[data-part=${name}]`);
    if (part && shown.get(part) !== html) {
      shown.set(part, html);
      part.innerHTML = html.trim();
    }
  }
}

export function showTrouble(error) {
  const banner = document.getElementById("trouble");
  banner.textContent = error?.message ?? "";
  banner.hidden = !error;
}
