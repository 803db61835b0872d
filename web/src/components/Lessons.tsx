// The list of lessons, and the bar that leads through one.
import { lessons } from "../../lessons/index.ts";
import { edit, lesson } from "../state/document.ts";
import { isEmbedded } from "../state/hosting.ts";
import { lessonPrefix, showStep } from "../state/lesson.ts";
import { closeLesson } from "../state/persistence.ts";
import { Icon } from "./Icon.tsx";
import { Prose } from "./Prose.tsx";

export function LessonList({ close }: { close(): void }) {
  return (
    <ol class="scroller entries">
      {lessons.map(({ name, title, about }) => (
        <li key={name}>
          <div>
            <a href={lessonPrefix + name} onClick={close}>
              {title}
            </a>
            <p>
              <Prose text={about} />
            </p>
          </div>
        </li>
      ))}
    </ol>
  );
}

export function LessonBar() {
  if (!lesson.value) return null;
  const { content, step, next, isSolved } = lesson.value;
  const { steps, task } = content;
  const isTask = step === steps.length;
  const solve = () => {
    const solved = (text: string) => text.trimStart().replace(...task.change);
    edit({ ir: solved(content.ir), pipeline: solved(content.pipeline) });
    lesson.value = { content, step, next, isSolved: true };
  };
  return (
    <section class="lesson" aria-label="Lesson">
      <div aria-live="polite">
        <h2>
          {content.title}{" "}
          <span class="count">{isTask ? "Your turn" : `${step + 1} of ${steps.length + 1}`}</span>
        </h2>
        <p>
          <Prose text={steps[step]?.text ?? (isSolved ? task.answer : task.text)} />
        </p>
      </div>
      <button type="button" aria-disabled={step === 0} onClick={() => showStep(Math.max(0, step - 1))}>
        Back
      </button>
      <button
        type="button"
        class={isTask ? "" : "primary"}
        onClick={isTask ? solve : () => showStep(step + 1)}
      >
        {isTask ? "Show me" : "Next"}
      </button>
      {isTask && next && !isEmbedded && <a href={lessonPrefix + next.name}>Next lesson</a>}
      {!isEmbedded && (
        <button type="button" class="quiet" aria-label="Close the lesson" onClick={closeLesson}>
          <Icon name="cross" />
        </button>
      )}
    </section>
  );
}
