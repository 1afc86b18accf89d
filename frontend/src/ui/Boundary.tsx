import { Component, type ReactNode } from "react";
import { messageOf } from "../api/client";
import { Failed } from "./Empty";

/** Keeps a view that throws, or whose script is gone after an upgrade, from blanking the page. */
export class Boundary extends Component<{ children: ReactNode; fallback?: ReactNode }, { message?: string }> {
  state: { message?: string } = {};

  static getDerivedStateFromError(error: unknown) {
    return { message: messageOf(error) };
  }

  render() {
    const { message } = this.state;
    if (message === undefined) return this.props.children;
    return (
      this.props.fallback ?? (
        <Failed title="This view failed to show" message={message} retry={() => location.reload()} />
      )
    );
  }
}
