import mark from "./mark.svg";

export function Brand() {
  return (
    <span className="brand">
      <img src={mark} alt="" width={26} height={26} />
      <span>Mindscape</span>
    </span>
  );
}
