export function Logo({ className }: { className: string }) {
  return <img src="./icon.svg" alt="" draggable={false} className={className} />;
}
