interface Props<Value extends string> {
  label: string;
  /** An option without words is left out. */
  options: Partial<Record<Value, string>>;
  value: Value;
  onChange(value: Value): void;
}

/** A row of buttons of which one is pressed. */
export function Switch<Value extends string>({ label, options, value, onChange }: Props<Value>) {
  return (
    <fieldset class="switch" aria-label={label}>
      {(Object.keys(options) as Value[])
        .filter((option) => options[option])
        .map((option) => (
          <button key={option} type="button" aria-pressed={option === value} onClick={() => onChange(option)}>
            {options[option]}
          </button>
        ))}
    </fieldset>
  );
}
