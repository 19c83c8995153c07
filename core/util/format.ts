/** Times, counts and prices as people read them. */

export function formatTime(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  const parts = [[Math.floor(seconds / 3600), "h"], [Math.floor(seconds / 60) % 60, "m"], [seconds % 60, "s"]] as const;
  return parts.filter(([count]) => count > 0).map((part) => part.join("")).join("") || "0s";
}

export function formatTokens(count: number): string {
  return count < 1000 ? String(count) : count < 1e6 ? `${+(count / 1e3).toFixed(1)}k` : `${+(count / 1e6).toFixed(2)}m`;
}

export function formatCost(dollars: number): string {
  return `$${dollars.toFixed(dollars > 0 && dollars < 0.01 ? 4 : 2)}`;
}
