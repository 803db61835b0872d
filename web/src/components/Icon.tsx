const paths = {
  check: "M3.5 8.5l3 3 6-7",
  cross: "M4.5 4.5l7 7m0-7l-7 7",
  alert: "M8 3.5v5.5m0 3.200v.1",
  dash: "M5 8h6",
  dot: "M8 8v.1",
  approximate: "M3.5 6.5q2-2 4.5 0t4.5 0m-9 3.5q2-2 4.5 0t4.5 0",
  link: "M6.5 9.5l3-3M7 4.5l1-1a3 3 0 014.5 4.5l-1 1M9 11.5l-1 1A3 3 0 013.5 8l1-1",
  open: "M8 10V2.5m-3 3l3-3 3 3M2.5 10v3.5h11V10",
  save: "M8 2.5V10M5 7l3 3 3-3M2.5 10v3.5h11V10",
  plus: "M8 3.5v9M3.5 8h9",
  shrink: "M2.5 2.5l4 4m0-3v3h-3m10 7l-4-4m0 3v-3h3",
  copy: "M5.5 5.5h8v8h-8zM10.5 5.5v-3h-8v8h3",
  server: "M2.5 3h11v4h-11zM2.5 9h11v4h-11zM5 5h.1M5 11h.1",
  back: "M10 3.5L5.5 8l4.5 4.5",
  forward: "M6 3.5L10.5 8 6 12.5",
  stop: "M4.5 4.5h7v7h-7z",
  bolt: "M9 2L4 9h3.5L7 14l5-7H8.5z",
  play: "M5 3.5l7 4.5-7 4.5z",
};

export type IconName = keyof typeof paths;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={paths[name]} />
    </svg>
  );
}
