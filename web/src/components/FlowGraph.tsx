// A function's control flow or data flow, laid out by dagre.
import { graphlib, layout } from "@dagrejs/dagre";
import { useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import type { Graph } from "../engine/exploring.ts";
import { trailLines } from "../state/trail.ts";
import { useAnswer, Waiting } from "./asking.tsx";

const [letterWidth, lineHeight, padding] = [7.3, 16, 8];

interface Point {
  x: number;
  y: number;
}

/** Rounds the corners of a route. */
function curve(points: Point[]): string {
  const parts = points.map(({ x, y }, i) => {
    const next = points[i + 1];
    if (i === 0 || !next) return `${i === 0 ? "M" : "L"}${x},${y}`;
    return `Q${x},${y} ${(x + next.x) / 2},${(y + next.y) / 2}`;
  });
  return parts.join("");
}

function arrange({ nodes, edges }: Graph) {
  const graph = new graphlib.Graph();
  graph.setGraph({ nodesep: 18, ranksep: 30, edgesep: 10, marginx: 14, marginy: 14 });
  for (const [i, { text }] of (nodes ?? []).entries()) {
    const width = letterWidth * Math.max(...text.map((line) => line.length)) + 2 * padding;
    graph.setNode(String(i), { width, height: lineHeight * text.length + padding });
  }
  for (const { from, to } of edges ?? []) graph.setEdge(String(from), String(to), {});
  layout(graph);
  return graph;
}

function Drawing({ graph, label, lit }: { graph: Graph; label: string; lit?: number[] }) {
  const arranged = useMemo(() => arrange(graph), [graph]);
  const { width, height } = arranged.graph();
  return (
    <svg
      role="img"
      aria-label={label}
      width={width}
      viewBox={`0 0 ${width} ${height}`}
      style={{ minWidth: `${0.75 * width}px` }}
    >
      <marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
        <path d="M0,0L8,4L0,8z" />
      </marker>
      {graph.edges?.map(({ from, to, nested }, i) => (
        <path
          key={i}
          class={nested ? "edge nested" : "edge"}
          d={curve(arranged.edge(String(from), String(to)).points)}
        />
      ))}
      {graph.nodes?.map(({ text, line }, i) => {
        const { x, y, width, height } = arranged.node(String(i));
        return (
          <g
            key={i}
            class={lit?.includes(line) ? "lit" : ""}
            transform={`translate(${x - width / 2},${y - height / 2})`}
          >
            <title>line {line}</title>
            <rect width={width} height={height} rx="6" />
            {text.map((words, row) => (
              <text key={row} x={padding} y={lineHeight * (row + 1)}>
                {words}
              </text>
            ))}
          </g>
        );
      })}
    </svg>
  );
}

export function FlowGraph({ stage, dataFlow }: { stage: number; dataFlow: boolean }) {
  const name = useSignal("");
  const { value: graph, refusal } = useAnswer("graph", { stage, name: name.value, dataFlow });
  if (!graph) return <Waiting refusal={refusal} />;
  const choose = (chosen: string) => {
    name.value = chosen;
  };
  const label = `${dataFlow ? "Data" : "Control"} flow of @${graph.function}`;
  return (
    <>
      {graph.functions.length > 1 && (
        <div class="toolbar">
          <select
            aria-label="Function to draw"
            value={graph.function}
            onChange={(event) => choose(event.currentTarget.value)}
          >
            {graph.functions.map((each, i) => (
              <option key={i} value={each}>
                @{each}
              </option>
            ))}
          </select>
        </div>
      )}
      {graph.nodes ? (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
        <div class="scroller graph" tabIndex={0}>
          <Drawing graph={graph} label={label} lit={dataFlow ? trailLines(stage) : undefined} />
        </div>
      ) : (
        <p class="absence">
          {graph.tooLarge
            ? "This has over 200 nodes or 400 edges, too many to draw."
            : "There is nothing to draw."}
        </p>
      )}
    </>
  );
}
