import { useEffect, useState } from "react";

const TYPING_PAUSE_MS = 250;

interface Props {
  label: string;
  hint: string;
  value: string;
  onChoose: (text: string) => void;
}

/** It searches once typing pauses, and otherwise shows `value`, which Back can change. */
export function Search({ label, hint, value, onChoose }: Props) {
  const [typed, setTyped] = useState<string | null>(null);
  useEffect(() => {
    if (typed === null || typed.trim() === value) return;
    const pause = setTimeout(() => onChoose(typed.trim()), TYPING_PAUSE_MS);
    return () => clearTimeout(pause);
  }, [typed, value, onChoose]);
  useEffect(() => {
    const forget = () => setTyped(null);
    addEventListener("popstate", forget);
    return () => removeEventListener("popstate", forget);
  }, []);
  const settle = () => {
    if (typed !== null && typed.trim() !== value) onChoose(typed.trim());
    setTyped(null);
  };
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={hint}
      value={typed ?? value}
      onChange={(event) => setTyped(event.target.value)}
      onBlur={settle}
    />
  );
}
