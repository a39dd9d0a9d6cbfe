import "./phone.css";
import { useLive } from "@/api/live";
import { Access } from "./access";
import { Devices } from "./devices";
import { Pairing } from "./pairing";

export default function Phone() {
  const phone = useLive((state) => state.phone);
  if (!phone) return null;
  return (
    <div className="page phone-page">
      <header>
        <h1>Phone</h1>
        <p className="muted">
          Serves this app over HTTPS on your network or tailnet. A paired device can watch, answer, add tasks
          and allow what is not dangerous.
        </p>
      </header>
      <Access phone={phone} />
      {phone.url && <Pairing key={phone.url} devices={phone.devices} />}
      <Devices devices={phone.devices} />
    </div>
  );
}
