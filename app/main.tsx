import './ui/theme.css';
import './ui/controls.css';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { startFromAddress } from './links/address-bar.ts';
import { App } from './shell/app.tsx';

startFromAddress();

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
