import { ContextMenu } from "@base-ui/react/context-menu";
import { Menu } from "@base-ui/react/menu";
import { Check, ChevronDown, Ellipsis, type LucideIcon } from "lucide-react";
import { Fragment, type ReactElement, type ReactNode } from "react";
import { Button, IconButton } from "./Button";
import { report } from "./toast";

/** Something to do, as menus and the palette list it. */
export interface Action {
  label: string;
  icon: LucideIcon;
  run(): unknown;
  keys?: string;
  /** A second line, in a menu. */
  detail?: string;
  danger?: boolean;
  /** In a menu, a line sets it off from those above. */
  apart?: boolean;
}

/** Joins lists of actions, with a line between each and the next. */
export const grouped = (...lists: Action[][]) =>
  lists.flatMap((list) => list.map((action, index) => (index === 0 ? { ...action, apart: true } : action)));

export async function perform(action: Action) {
  try {
    await action.run();
  } catch (error) {
    report(error);
  }
}

const item = "flex gap-2.5 rounded-lg px-2.5 py-1.5 outline-none select-none data-highlighted:bg-selected";

function Popup({ children, ...place }: Menu.Positioner.Props) {
  return (
    <Menu.Portal>
      <Menu.Positioner sideOffset={6} className="z-50 outline-none" {...place}>
        <Menu.Popup className="popup max-h-(--available-height) max-w-[min(22rem,calc(100vw-1rem))] min-w-48 cursor-default overflow-y-auto p-1">
          {children}
        </Menu.Popup>
      </Menu.Positioner>
    </Menu.Portal>
  );
}

const Line = () => <Menu.Separator className="-mx-1 my-1 h-px bg-line" />;

function Items({ actions }: { actions: Action[] }) {
  return actions.map((action, index) => (
    <Fragment key={index}>
      {action.apart && index > 0 && <Line />}
      <Menu.Item
        onClick={() => perform(action)}
        className={`${item} items-center ${action.danger ? "text-danger" : ""}`}
      >
        <action.icon className={action.danger ? "" : "text-muted"} />
        <span className="min-w-0">
          {action.label}
          {action.detail && <span className="line-clamp-4 text-sm wrap-anywhere text-muted">{action.detail}</span>}
        </span>
      </Menu.Item>
    </Fragment>
  ));
}

export function MoreMenu({ label, actions, className }: { label: string; actions: Action[]; className?: string }) {
  return (
    <Menu.Root>
      <Menu.Trigger render={<IconButton label={label} icon={Ellipsis} className={className} />} />
      <Popup align="end">
        <Items actions={actions} />
      </Popup>
    </Menu.Root>
  );
}

interface ButtonMenuProps {
  trigger: ReactElement;
  heading: ReactNode;
  actions: Action[];
  align?: "start" | "end";
}

export function ButtonMenu({ trigger, heading, actions, align = "start" }: ButtonMenuProps) {
  return (
    <Menu.Root>
      <Menu.Trigger render={trigger} />
      <Popup align={align}>
        <Menu.Group>
          <Menu.GroupLabel className="px-2.5 py-1.5 text-sm text-muted">{heading}</Menu.GroupLabel>
          <Items actions={actions} />
        </Menu.Group>
      </Popup>
    </Menu.Root>
  );
}

export function RightClick({ actions, children }: { actions: Action[]; children: ReactElement }) {
  return (
    <ContextMenu.Root>
      <ContextMenu.Trigger render={children} />
      <Popup sideOffset={0}>
        <Items actions={actions} />
      </Popup>
    </ContextMenu.Root>
  );
}

export interface Choice<Value> {
  value: Value;
  label: string;
  icon?: LucideIcon;
  detail?: string;
  tag?: ReactNode;
  /** A tag for the list alone. */
  aside?: ReactNode;
}

interface PickerProps<Value> {
  label: string;
  value: Value;
  choices: Choice<Value>[];
  onChange(value: Value): void;
  actions?: Action[];
  note?: string;
  /** For choices that have none of their own. */
  icon?: LucideIcon;
  /** In a narrow container, only its icon shows. */
  terse?: boolean;
}

export function Picker<Value extends string>(props: PickerProps<Value>) {
  const { label, value, choices, onChange, actions, note, icon, terse } = props;
  const chosen = choices.find((choice) => choice.value === value);
  if (!chosen) return null;
  const Icon = chosen.icon ?? icon;
  return (
    <Menu.Root>
      <Menu.Trigger
        title={`${label}: ${chosen.label}`}
        render={<Button look="quiet" className="relative max-w-56 min-w-0 shrink! px-2! data-popup-open:bg-hover" />}
      >
        {Icon && <Icon />}
        <span className="sr-only">{label}:</span>
        <span className={`truncate ${terse ? "@max-xl:sr-only" : ""}`}>{chosen.label}</span>
        {chosen.tag}
        <ChevronDown className={`-ml-0.5 size-3 opacity-70 ${terse ? "@max-xl:hidden" : ""}`} />
      </Menu.Trigger>
      <Popup align="start">
        <Menu.RadioGroup value={value} onValueChange={onChange}>
          {choices.map((choice) => (
            <Option key={choice.value} choice={choice} />
          ))}
        </Menu.RadioGroup>
        {(actions ?? note) && <Line />}
        {actions && <Items actions={actions} />}
        {note && <p className="px-2.5 py-1.5 text-sm text-muted">{note}</p>}
      </Popup>
    </Menu.Root>
  );
}

function Option({ choice }: { choice: Choice<string> }) {
  return (
    <Menu.RadioItem value={choice.value} closeOnClick className={item}>
      {choice.icon && <choice.icon className="mt-0.5 text-muted" />}
      <span className="min-w-0 flex-1">
        <span className="flex items-center gap-2">
          <span className="truncate">{choice.label}</span>
          {choice.tag}
          {choice.aside}
        </span>
        {choice.detail && <span className="block text-sm wrap-anywhere text-muted">{choice.detail}</span>}
      </span>
      <Menu.RadioItemIndicator keepMounted className="mt-0.5 ml-2 data-unchecked:invisible">
        <Check />
      </Menu.RadioItemIndicator>
    </Menu.RadioItem>
  );
}
