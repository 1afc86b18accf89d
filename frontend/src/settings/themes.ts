import { Monitor, Moon, Sun, type LucideIcon } from "lucide-react";
import type { Theme } from "../state/prefs";

export const themes: { theme: Theme; label: string; icon: LucideIcon }[] = [
  { theme: "system", label: "System", icon: Monitor },
  { theme: "light", label: "Light", icon: Sun },
  { theme: "dark", label: "Dark", icon: Moon },
];
