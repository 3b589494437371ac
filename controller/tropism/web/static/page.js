// The link to the program, and the header. `setup` says which page to build.

import { labPages } from "./labs.js";
import { runPage } from "./run.js";

const $ = id => document.getElementById(id), main = document.querySelector("main");
const socket = new WebSocket(new URL("socket", location.href.replace("http", "ws")));
let page = {}, paused = false, ended = false, drawing = 0;

function order(...words) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(words));
}

function say(text) {
  if (!ended && $("status").textContent !== text) $("status").textContent = text;
}

function redraw() {
  drawing ||= requestAnimationFrame(() => { drawing = 0; page.draw?.(); });
}

const header = {
  setup(setup) {
    document.title = $("title").textContent = setup.title;
    $("pause").hidden = $("pace").hidden = !setup.orders.pause;
    $("again").hidden = true;
    ended = false;
    say("");
    header.clock({ paused: false, pace: 1 });
    main.className = setup.kind === "run" ? "" : "lab";
    page.close?.();
    page = (labPages[setup.kind] ?? runPage)(setup, order, say);
    main.replaceChildren(...page.parts);
  },
  clock(clock) {
    paused = clock.paused;
    $("pause").textContent = paused ? "Resume" : "Pause";
    $("pace").value = clock.pace;
  },
  ending({ text, again }) {
    ended = true;
    if (text) $("status").textContent = text;
    $("pause").hidden = $("pace").hidden = true;
    $("again").hidden = !again;
    $("again").textContent = again;
  },
};

socket.onmessage = ({ data }) => {
  const tab = data.indexOf("\t"), [topic, which] = data.slice(0, tab).split(" ");
  const value = JSON.parse(data.slice(tab + 1));
  header[topic]?.(value);
  page.topics?.[topic]?.(value, which);
  redraw();
};
socket.onclose = () => {
  say("The link to the program is lost. A robot may still be moving: reload, or use its switch.");
  ended = true;
  for (const control of document.querySelectorAll("button, select, input")) control.disabled = true;
};

$("stop").onpointerdown = $("stop").onclick = () => order("stop");
$("again").onclick = () => order("again");
$("pause").onclick = () => order("pause", +!paused);
$("pace").onchange = () => { order("pace", +$("pace").value); $("pace").blur(); };
addEventListener("resize", redraw);
addEventListener("keydown", event => {
  if (event.key === "Escape" || (event.key === " " && main.className !== "lab")) {
    event.preventDefault();
    order("stop");
  }
});
