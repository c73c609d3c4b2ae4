// One question's card: it shows how the answer reads, saves it, and follows edits to the file.
import { INPUTS } from "./open_inputs.js";
import { ask, fill, inTurn, latestOnly, showTrouble } from "./open_server.js";

const SAVE_PAUSE_MS = 250;
const LONGEST_UNSAVED_MS = 1000; // for typing that never pauses
const VERDICT_PAUSE_MS = 600; // so that a half-typed answer is not called wrong

export class Question {
  /** With an `original`, this card stands in for that one with other numbers, and saves nothing. */
  constructor(card, topic, original = null) {
    Object.assign(this, { card, topic, original, id: card.dataset.question });
    this.address = `/topics/${topic}/questions/${this.id}`;
    this.text = this.base = card.dataset.answer; // `base`: the file's answer when last seen
    this.unsaved = false;
    this.clash = null; // {ours, theirs} while the student has to choose
    this.replaced = new Set(); // the file's earlier answers, which this page has saved over
    this.input = INPUTS[card.dataset.form](card.querySelector(".input"), () => this.typed(), (file) => this.attach(file));
    this.read = latestOnly(() => this.showReading());
    card.addEventListener("click", ({ target }) => this.act(target.dataset.action)?.catch(showTrouble));
    if (this.text) this.show(this.text);
  }

  attempt() {
    return { text: this.text, variant: Number(this.card.dataset.variant) };
  }

  typed() {
    this.text = this.input.get();
    this.adopting = false;
    this.read();
    if (this.original) return;
    this.unsaved = true;
    if (this.clash?.blocking) return;
    this.showClash(null);
    this.note("Saving…");
    clearTimeout(this.saveTimer);
    this.saveBy ??= performance.now() + LONGEST_UNSAVED_MS;
    this.saveTimer = setTimeout(() => this.save(), Math.min(SAVE_PAUSE_MS, this.saveBy - performance.now()));
  }

  /** Put an answer that was not typed just now into the input. */
  show(text) {
    this.text = text;
    this.adopting = true;
    this.input.set(text, { chosen: [], table: [] });
    this.read();
  }

  async showReading() {
    const attempt = this.attempt();
    clearTimeout(this.verdictTimer);
    const unfinished = !this.adopting && this.input.unfinished?.();
    if (unfinished) return fill(this.card, { reading: `<p class="quiet">${unfinished}</p>`, status: "", verdict: "" });
    const reading = await ask(`${this.address}/reading`, attempt);
    fill(this.card, { ...reading.parts, verdict: "" });
    if (attempt.text !== this.text) return;
    if (this.adopting) this.input.set(attempt.text, reading);
    if ("practice" in this.card.dataset && attempt.text.trim()) {
      const pause = this.adopting || this.card.dataset.form === "one" ? 0 : VERDICT_PAUSE_MS;
      this.verdictTimer = setTimeout(() => this.showVerdict(attempt).catch(showTrouble), pause);
    }
  }

  async showVerdict(attempt) {
    const parts = await ask(`${this.address}/verdict`, attempt);
    if (attempt.text === this.text) fill(this.card, parts);
  }

  save() {
    this.saveBy = null;
    return inTurn(async () => {
      if (!this.unsaved || this.clash?.blocking) return;
      const text = this.text;
      const reply = await ask(`${this.address}/answer`, { text, base: this.base });
      if (!reply.saved) return this.fileChanged(reply.answer, false);
      this.replaced.add(this.base);
      this.base = reply.answer;
      this.unsaved = text !== this.text;
      if (!this.unsaved) this.note("Saved");
    }).catch((error) => this.note(`Not saved. ${error.message}`, true));
  }

  /** Whether the file's answer is one that this page has never seen there. */
  isNew(theirs) {
    return theirs !== this.base && !this.replaced.has(theirs);
  }

  /** `withNews`: the same save of the file put something new in another box. */
  fileChanged(theirs, withNews) {
    if (theirs === this.base) return;
    const ours = this.text;
    const typedHere = this.replaced.size > 0;
    const stale = withNews && this.replaced.has(theirs);
    this.base = theirs;
    if (stale && !this.clash?.blocking) {
      // An editor saved a copy from before this answer was typed. Both edits are kept.
      this.unsaved = true;
      this.save();
    } else if (this.unsaved && ours.trim() !== theirs) {
      this.showClash({ ours, shown: theirs, blocking: true }, "The file's answer changed while you were typing here. Nothing is saved until you choose. The file has:");
      this.note("Not saved", true);
    } else {
      this.replaced.clear();
      this.unsaved = false;
      this.show(theirs);
      this.note("Updated from the file");
      const offer = typedHere && ours.trim() && ours.trim() !== theirs;
      this.showClash(offer ? { ours, shown: ours } : null, "An edit to the file replaced what you had typed here:");
    }
  }

  showClash(clash, words = "") {
    const box = this.card.querySelector("[data-clash]");
    this.clash = clash;
    box.hidden = !clash;
    box.querySelector("p").textContent = words;
    box.querySelector("samp").textContent = clash ? clash.shown || "(nothing)" : "";
  }

  note(words, isProblem = false) {
    const note = this.card.querySelector("[data-saved]");
    note.textContent = words;
    note.classList.toggle("bad", isProblem);
  }

  attach(file) {
    const sent = ask(`${this.address}/attachments?name=${encodeURIComponent(file.name)}`, file);
    return sent.then(({ name }) => name, (error) => this.note(`Not attached. ${error.message}`, true));
  }

  async act(action) {
    if (action === "ours" || action === "theirs") {
      const { ours, blocking } = this.clash;
      this.showClash(null);
      this.unsaved = action === "ours";
      this.show(this.unsaved ? (blocking ? this.text : ours) : this.base);
      this.note("Saved");
      await this.save();
    } else if (action === "vary") {
      const { variant, variants } = this.card.dataset;
      const { card } = await ask(`${this.address}/variants/${(Number(variant) + 1) % variants}`);
      this.card.insertAdjacentHTML("afterend", card);
      const other = new Question(this.card.nextElementSibling, this.topic, this.original ?? this);
      this.leaveFor(other);
    } else if (action === "back") {
      this.leaveFor(this.original);
    }
  }

  leaveFor(other) {
    if (this.original) this.card.remove();
    else this.card.hidden = true;
    other.card.hidden = false;
    other.card.querySelector(".input :is(textarea, input, button)").focus();
  }
}
