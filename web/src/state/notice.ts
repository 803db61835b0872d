// The one short message at the foot of the page.
import { signal } from "@preact/signals";

export interface Notice {
  message: string;
  isError?: boolean;
  action?: { label: string; run(): void };
}

export const notice = signal<Notice>();

export function notify(message: string, action?: Notice["action"]): void {
  notice.value = { message, action };
}

/** Turns one of the engine's messages into a sentence. */
export function sentence(message: string): string {
  const capitalised = message.replace(/^(?!mlir)[a-z]/, (letter) => letter.toUpperCase());
  return message.endsWith("?") ? capitalised : `${capitalised}.`;
}

/** Wraps an action so that its failure is shown to the user. */
export function reportingErrors<Args extends unknown[]>(action: (...args: Args) => Promise<void>) {
  return async (...args: Args): Promise<void> => {
    try {
      await action(...args);
    } catch (error) {
      notice.value = { message: sentence((error as Error).message), isError: true };
    }
  };
}
