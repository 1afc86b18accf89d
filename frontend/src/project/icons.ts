import { Bug, CircleCheck, Globe, Hammer, Play, RefreshCw, Rocket, SquareTerminal, Trash2, Wand } from "lucide-react";

/** The names are SF Symbols', as in .alveary.json. */
export const icons = [
  { name: "play", label: "Run", icon: Play, like: /^play/ },
  { name: "hammer", label: "Build", icon: Hammer, like: /hammer|wrench|gear|shippingbox/ },
  { name: "checkmark.circle", label: "Test", icon: CircleCheck, like: /check|test|flask/ },
  { name: "ladybug", label: "Debug", icon: Bug, like: /bug|^ant\b/ },
  { name: "globe", label: "Web", icon: Globe, like: /globe|safari|network/ },
  { name: "arrow.clockwise", label: "Refresh", icon: RefreshCw, like: /clockwise|circlepath/ },
  { name: "wand.and.stars", label: "Format", icon: Wand, like: /wand|sparkle|paintbrush/ },
  { name: "paperplane", label: "Deploy", icon: Rocket, like: /paperplane|arrow\.up/ },
  { name: "trash", label: "Clean", icon: Trash2, like: /trash/ },
  { name: "terminal", label: "Terminal", icon: SquareTerminal, like: /terminal/ },
] as const;

export const iconFor = (name = "") => icons.find(({ like }) => like.test(name)) ?? icons[0];
