import { useLayoutEffect, useRef } from "preact/hooks";
import type { Held } from "../engine/protocol.ts";

/** From the least to the greatest. The marks are colours that the scale never passes through. */
const scale = ["#23306e", "#1f7f8c", "#7ccba2", "#f4f9d0"] as const;
const marks: Record<number, [words: string, colour: string]> = {
  [-3]: ["poison", "#e5304a"],
  [-2]: ["uninitialised", "#f59e1b"],
  [-1]: ["not finite", "#c04de0"],
};

function colourOf(heat: number): string {
  const along = (heat / 100) * (scale.length - 1);
  const step = Math.min(Math.floor(along), scale.length - 2);
  return (
    marks[heat]?.[1] ?? `color-mix(in srgb, ${scale[step]}, ${scale[step + 1]} ${100 * (along - step)}%)`
  );
}

function HeatMap({ heat = [], columns = 1, least, greatest }: Held) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const rows = Math.ceil(heat.length / columns);
  useLayoutEffect(() => {
    const context = canvas.current?.getContext("2d");
    if (!context) return;
    context.clearRect(0, 0, columns, rows);
    for (const [i, value] of heat.entries()) {
      context.fillStyle = colourOf(value);
      context.fillRect(i % columns, Math.floor(i / columns), 1, 1);
    }
  }, [heat]);
  const cell = (count: number) => Math.min(16, Math.floor(256 / count));
  const size = {
    width: `${columns * cell(columns)}px`,
    height: `${rows * Math.min(cell(columns), cell(rows))}px`,
  };
  return (
    <>
      <canvas ref={canvas} role="img" aria-label="Heat map" width={columns} height={rows} style={size} />
      <small>
        {least && (
          <>
            {least}
            <span class="swatch scale" style={{ background: `linear-gradient(to right, ${scale.join()})` }} />
            {greatest}
          </>
        )}
        {Object.entries(marks)
          .filter(([mark]) => heat.includes(Number(mark)))
          .map(([mark, [words, background]]) => [
            <span key={mark} class="swatch" style={{ background }} />,
            words,
          ])}
      </small>
    </>
  );
}

const markOf = (text: string) => (text === "poison" || text === "uninit" ? text : "");

function Table({ cells = [], rows = [], columns = 1 }: Held) {
  return (
    <table>
      <tbody>
        {rows.map((index, row) => (
          <tr key={index}>
            <th scope="row">{index}</th>
            {cells.slice(row * columns, (row + 1) * columns).map((cell, i) => (
              <td key={i} class={markOf(cell)}>
                {cell}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function HeldValue({ held }: { held: Held }) {
  return (
    <figure class="held">
      <figcaption>
        <b>{held.name}</b>
        {held.type}
      </figcaption>
      {held.text && <span class={`scalar ${markOf(held.text)}`}>{held.text}</span>}
      {held.cells && <Table {...held} />}
      {held.heat && <HeatMap {...held} />}
      {held.notes && <small>{held.notes.join(" · ")}</small>}
    </figure>
  );
}
