import { useEffect } from "preact/hooks";
import { notice } from "../state/notice.ts";
import { Icon } from "./Icon.tsx";

const lifetime = 8000;

function dismiss(): void {
  notice.value = undefined;
}

export function Toast() {
  const shown = notice.value;
  useEffect(() => {
    const timer = shown && !shown.isError ? setTimeout(dismiss, lifetime) : undefined;
    return () => clearTimeout(timer);
  }, [shown]);
  const act = () => {
    shown?.action?.run();
    dismiss();
  };
  return (
    <div class="toast-area" role="alert">
      {shown && (
        <div class={shown.isError ? "toast error" : "toast"}>
          <span>{shown.message}</span>
          {shown.action && (
            <button type="button" onClick={act}>
              {shown.action.label}
            </button>
          )}
          <button type="button" aria-label="Dismiss" onClick={dismiss}>
            <Icon name="cross" />
          </button>
        </div>
      )}
    </div>
  );
}
