const PATHS = {
  waterfall: "M2 4h8M5 8h9M8 12h4",
  reef: "M2 6q2-3 4 0t4 0 4 0M2 11q2-3 4 0t4 0 4 0",
  compare: "M3 5h10l-2.5-2.5M13 11H3l2.5 2.5",
  close: "m4 4 8 8m0-8-8 8",
  fold: "m6 4 4 4-4 4",
  person: "M8 7.5a2.5 2.5 0 1 0 0-5 2.5 2.5 0 0 0 0 5ZM3 14q0-4 5-4t5 4",
  speech: "M2.5 3h11v8H7l-3 2.5V11H2.5z",
  terminal: "m3 4 4 4-4 4m6 0h4",
  page: "M4 2h5l3 3v9H4zm2.5 6h3m-3 3h3",
  thought: "M9 10a4 4 0 1 0 0-8 4 4 0 0 0 0 8Zm-5.5 3.5a1 1 0 1 0 0-2 1 1 0 0 0 0 2Z",
  tool: "M9 2 3.5 9H8l-1 5 5.5-7H8z",
  branch: "M4 2v12m0-8q0 4 4 4h5l-2-2m2 2-2 2",
  squeeze: "M2.5 8h11M5.5 2.5 8 5l2.5-2.5m-5 11L8 11l2.5 2.5",
  diamond: "m8 2 6 6-6 6-6-6z",
  barred: "M8 13.5a5.5 5.5 0 1 0 0-11 5.5 5.5 0 0 0 0 11ZM4 12l8-8",
  dot: "M8 10.5a2.5 2.5 0 1 0 0-5 2.5 2.5 0 0 0 0 5Z",
  moon: "M13.5 9.5A5.75 5.75 0 0 1 6.5 2.5a5.75 5.75 0 1 0 7 7Z",
  warning: "m8 2 6 11.5H2zm0 4.5v3m0 2v.1",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg className={`plain-icon plain-icon-${name}`} viewBox="0 0 16 16" aria-hidden>
      <path d={PATHS[name]} />
    </svg>
  );
}

export function IconButton({ icon, label, onClick }: { icon: IconName; label: string; onClick: () => void }) {
  return (
    <button type="button" className="plain-icon-button" aria-label={label} title={label} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}
