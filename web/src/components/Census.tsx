// The ops of each stage, by dialect.
import { result, stageIndex } from "../state/analysis.ts";
import { useAnswer, Waiting } from "./asking.tsx";

/** Steps of this many degrees keep some hues well apart. Later ones are told from them by being stronger. */
const [goldenAngle, distinctHues] = [137.5, 8];

/** A narrower part of a bar has no room for its name. */
const namedShare = 0.2;

export function Census() {
  const { value: census, refusal } = useAnswer("census", {});
  if (!census) return <Waiting refusal={refusal} />;
  const dialects = [...new Set(census.flatMap(Object.keys))];
  const colour = (dialect: string) => {
    const index = dialects.indexOf(dialect);
    return { "--hue": 270 + goldenAngle * index, "--chroma": index < distinctHues ? 0.07 : 0.16 };
  };
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
    <div class="scroller census" tabIndex={0}>
      <p class="legend">
        {dialects.map((dialect) => (
          <span key={dialect} style={colour(dialect)}>
            {dialect}
          </span>
        ))}
      </p>
      {census.map((counts, stage) => {
        const present = dialects.flatMap((dialect) =>
          counts[dialect] ? [[dialect, counts[dialect]] as const] : [],
        );
        const total = present.reduce((sum, [, count]) => sum + count, 0);
        const name = result.value?.stages[stage]?.name;
        const words = present.map(([dialect, count]) => `${count} ${dialect}`).join(", ");
        return (
          total > 0 && (
            <div key={stage} class="row" aria-current={stage === stageIndex.value}>
              <span>{name}</span>
              <div class="bar" role="img" aria-label={`${name}: ${words}`}>
                {present.map(([dialect, count]) => (
                  <span
                    key={dialect}
                    title={`${count} ${dialect}`}
                    style={{ ...colour(dialect), flexGrow: count }}
                  >
                    {count / total >= namedShare && `${dialect} ${count}`}
                  </span>
                ))}
              </div>
            </div>
          )
        );
      })}
    </div>
  );
}
