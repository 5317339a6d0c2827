import { Component, type ReactNode } from 'react';
import { messageOf } from '../../src/core/errors.ts';

/** Without this, React answers an error in a component with an empty page. */
export class CrashBoundary extends Component<{ children: ReactNode }, { crash?: string }> {
  override state: { crash?: string } = {};

  static getDerivedStateFromError(error: unknown): { crash: string } {
    return { crash: messageOf(error) };
  }

  override render(): ReactNode {
    if (this.state.crash === undefined) return this.props.children;
    return (
      <div className="page" role="alert">
        <h2>This view could not be shown</h2>
        <p>{this.state.crash}</p>
        <p>Reload the page to start again. Your files are untouched.</p>
      </div>
    );
  }
}
