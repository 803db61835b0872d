import { lesson, view } from "../state/document.ts";
import { onDemand } from "./asking.tsx";
import { Header } from "./Header.tsx";
import { InputPane } from "./InputPane.tsx";
import { Intake } from "./Intake.tsx";
import { Output } from "./Output.tsx";
import { PipelinePane } from "./PipelinePane.tsx";
import { Repairs } from "./Repairs.tsx";
import { StageList } from "./StageList.tsx";
import { StagePane } from "./StagePane.tsx";
import { Toast } from "./Toast.tsx";
import { VerdictBar } from "./VerdictBar.tsx";

const LessonBar = onDemand(async () => (await import("./Lessons.tsx")).LessonBar);

export function App() {
  return (
    <>
      <Header />
      {lesson.value && <LessonBar />}
      <main data-view={view.value}>
        <VerdictBar />
        <div class="column">
          <InputPane />
          <PipelinePane />
          <Repairs />
        </div>
        <StageList />
        <div class="column">
          <StagePane />
          <Output />
        </div>
        <Intake />
        <Toast />
      </main>
    </>
  );
}
