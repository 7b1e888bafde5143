const PATHS = {
  bars: "M2.5 4h7M5 8h6M8.5 12h5",
  grip: "M6 4v.1M10 4v.1M6 8v.1M10 8v.1M6 12v.1M10 12v.1",
  collapse: "m4 10 4-4 4 4",
  expand: "m4 6 4 4 4-4",
  close: "m4.5 4.5 7 7m0-7-7 7",
  corner: "M13 7l-6 6M13 11l-2 2",
};

export function Icon({ name }: { name: keyof typeof PATHS }) {
  return (
    <svg className="waterfall-icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
