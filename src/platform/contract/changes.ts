export interface ChangeListener {
  /** An entry was made, removed or renamed (`structural`), or a file was written. */
  changed(path: string, structural: boolean): void;
  /** Something has changed, and the system does not say what. */
  unknown(): void;
  /** No more changes will be reported. */
  failed(reason: string): void;
}
