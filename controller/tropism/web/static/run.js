// The page for a run: the map, the mind, the senses, and plots.

import { BLUE, GREEN, INK, ORANGE, PINK, RED, SKY, card, fill, hint, html, plot, svg } from "./draw.js";
import { handControls } from "./hand.js";
import { LIGHT, RANGE, SWITCH, brightness, robot, worldMap } from "./map.js";
import { mind } from "./mind.js";

const PLOTTED_SECONDS = 10;
const PALETTES = { [RANGE]: [BLUE, GREEN, PINK, SKY], [SWITCH]: [INK], [LIGHT]: [ORANGE, RED] };

function reading({ kind }, value) {
  if (kind === SWITCH) return [value, value ? "near" : "clear"];
  if (kind === LIGHT) return [brightness(value), `${value.toFixed(0)} lux`];
  return value === null ? [0, "no echo"] : [value / 2, `${value.toFixed(2)} m`];
}

export function runPage(setup, order, say) {
  const { sensors } = setup, counts = [0, 0, 0], past = [];
  for (const sensor of sensors) {
    const palette = PALETTES[sensor.kind];
    sensor.colour = palette[counts[sensor.kind]++ % palette.length];
  }
  const map = worldMap(setup, order), brain = mind(setup, order), hand = setup.orders.hand && handControls(order);
  const rows = sensors.map(({ name, colour }) => [html("span", {}, name), html("div", { class: "bar", "--colour": colour }), html("output")]);
  const figure = svg("g", { transform: "rotate(-90) scale(1 -1)" }), plots = svg("svg"), r = setup.radius;
  const portrait = svg("svg", { class: "map", viewBox: [-2.7 * r, -2.8 * r, 5.4 * r, 4.6 * r] }, figure);
  const mapping = setup.dials["explore.weight"] ? "The walls that it believes in are orange. " : "";
  const caption = hint((mapping || "Reckoned from the motor commands, so it drifts. ") + "Dots are echoes.");

  function draw() {
    const view = past.at(-1);
    if (!view) return;
    const contacts = view.place[3];
    say(`${view.time.toFixed(1)} s` + (contacts ? `, ${contacts} contact${contacts > 1 ? "s" : ""}` : "") + (view.remark ? `. ${view.remark}` : ""));
    map.draw(view);
    brain.draw(view);
    figure.replaceChildren(...robot(setup, view.values, 1.8 * r));
    rows.forEach(([, bar, number], i) => {
      const [share, words] = reading(sensors[i], view.values[i]);
      fill(bar, share);
      number.value = words;
    });
    const curves = (kind, scale) => sensors.flatMap((sensor, i) =>
      sensor.kind === kind ? [[sensor.colour, past.map(each => [each.time, scale(each.values[i])])]] : []);
    plot(plots, view.time - PLOTTED_SECONDS, view.time, [
      ["range\n0 to 1 m", 0, 1, curves(RANGE, metres => metres ?? 1)],
      ["light", 0, 1, curves(LIGHT, brightness)],
      ["motors\nleft is black", -1, 1, [INK, SKY].map((colour, i) => [colour, past.map(each => [each.time, each.duties[i]])])],
    ].filter(chart => chart[3].length));
  }

  return {
    parts: [
      card("World", map.node, caption),
      html("div", { class: "column" },
        ...(hand ? [hand.node] : []),
        brain.node,
        card("Senses", html("div", { class: "row" }, portrait, html("div", { class: "table" }, ...rows.flat()))),
        card(`The last ${PLOTTED_SECONDS} seconds`, plots)),
    ],
    topics: {
      view(view) {
        hand?.view(view);
        past.push(view);
        while (past[0].time < view.time - PLOTTED_SECONDS || past.length > 1200) past.shift();
      },
      things(things) {
        map.things(things);
        const loose = setup.orders.move && things.some(thing => thing[7]);
        caption.textContent = mapping + (loose ? "Drag the lamp or a box. " : "") + (Object.keys(setup.dials).length > 1 ? "The path has the colour of the strongest drive." : "");
      },
      trail: map.trail,
      start: map.start,
      walls: map.walls,
      dials: brain.dials,
      saved: brain.saved,
    },
    draw,
    close: hand?.close,
  };
}
