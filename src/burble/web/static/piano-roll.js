// Draw a tune.

export const quarters = ({ bars, metre }) => (bars * 4 * metre[0]) / metre[1];

/** Time runs across in quarter notes, and pitch upwards in semitones. */
export function pianoRoll(tune) {
  const pitches = tune.notes.map(({ pitch }) => pitch);
  const [top, bottom] = [Math.max(...pitches) + 3, Math.min(...pitches) - 4];
  const [width, height] = [quarters(tune), top - bottom];
  const upright = (x, more) => shape("line", { x1: x, x2: x, y1: 0, y2: height, ...more });
  return shape(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, preserveAspectRatio: "none", role: "img", "aria-label": `The tune’s ${tune.notes.length} notes` },
    ...Array.from({ length: tune.bars - 1 }, (_, bar) => upright(((bar + 1) * width) / tune.bars)),
    ...tune.notes.map(({ pitch, start, duration }) =>
      shape("rect", { x: start, y: top - pitch, width: Math.max(duration - 0.08, duration / 2), height: 1, rx: width / 300, ry: 0.3 }),
    ),
    upright(-1, { class: "playhead" }),
  );
}

function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}
