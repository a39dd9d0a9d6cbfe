import { OutsideLink } from "@/ui/outside-link";
import { useForge } from "./forge";

export function IssueLink({ project, number }: { project: string; number: number }) {
  const url = useForge(project).data?.url;
  return (
    <OutsideLink className="fixed" href={url && `${url}/issues/${number}`}>
      Issue #{number}
    </OutsideLink>
  );
}
