// Starts each page of `grade open`.
import { Question } from "./open_questions.js";
import { ask, fill, inTurn, latestOnly, showTrouble } from "./open_server.js";

const LOOK_EVERY_MS = 400;
const main = document.querySelector("main");

function topicPage(topic) {
  const questions = [...main.querySelectorAll("[data-question]")].map((card) => new Question(card, topic));
  const unsaved = () => questions.some((question) => question.unsaved);
  const code = document.getElementById("code");
  let seen = {};
  let drawn = null;

  const check = latestOnly(async () => {
    const version = seen.code;
    code.ariaBusy = String(version !== drawn);
    fill(code, await ask(`/topics/${topic}/checks`, {}).finally(() => (code.ariaBusy = "false")));
    if (version !== drawn) fill(code, await ask(`/topics/${topic}/figure`, {}));
    drawn = version;
  });

  async function look() {
    const state = await ask(`/topics/${topic}/state`);
    const withNews = questions.some((question) => question.isNew(state.answers[question.id]));
    for (const question of questions) question.fileChanged(state.answers[question.id], withNews);
    if (seen.asked && seen.asked !== state.asked) {
      if (!unsaved()) location.reload();
      return;
    }
    const changed = seen.work !== state.work;
    seen = state;
    if (changed) {
      showTrouble(null);
      check();
    }
  }

  async function keepLooking() {
    await inTurn(look).catch((error) => {
      showTrouble(error);
      seen.work = null;
    });
    setTimeout(keepLooking, LOOK_EVERY_MS);
  }

  keepLooking();
  const saveAll = () => Promise.all(questions.map((question) => question.save()));
  main.addEventListener("focusout", saveAll);
  addEventListener("beforeunload", (event) => {
    if (!unsaved()) return;
    saveAll();
    event.preventDefault();
  });
  document.addEventListener("click", async (event) => {
    const link = event.target.closest("a[href^='/']:not([target])");
    if (link && unsaved()) {
      event.preventDefault();
      await saveAll();
      location.assign(link.href);
    }
  });
}

async function checkListedTopics() {
  for (const row of main.querySelectorAll("[data-unchecked]")) {
    await ask(`/topics/${row.dataset.unchecked}/checks`, {}).then((parts) => fill(row, parts), showTrouble);
  }
}

document.addEventListener("click", ({ target }) => {
  if (target.dataset.action !== "hint") return;
  const [next, ...rest] = target.parentElement.querySelectorAll("ol > li[hidden]");
  next.hidden = false;
  target.textContent = "Show another hint";
  if (!rest.length) {
    next.tabIndex = -1;
    next.focus();
    target.hidden = true;
  }
});

// The guide stays open while an answer is typed, so the browser does not close it by itself.
document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape") document.getElementById("notation").togglePopover(false);
});

document.getElementById("student")?.addEventListener("submit", (event) => {
  event.preventDefault();
  ask("/student", { student: event.target.elements.student.value }).then(() => location.reload(), showTrouble);
});

document.getElementById("pack")?.addEventListener("click", () => {
  showTrouble(null);
  fill(main, { packed: "" });
  ask("/hand-in", {}).then((parts) => fill(main, parts), showTrouble);
});

if (main.dataset.page === "topic") topicPage(main.dataset.topic);
else checkListedTopics();
