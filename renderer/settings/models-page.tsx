import { Pencil, Plus } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Overview } from '../../shared/api/settings.ts';
import { PRESETS } from '../../shared/providers.ts';
import { ask } from '../api.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { Chip } from '../ui/chip.tsx';
import { attempt } from '../ui/toast.tsx';
import { RemoveButton } from './remove-button.tsx';
import { activeModelOf, apply, editModel } from './settings-store.ts';

export function ModelsPage({ overview }: { overview: Overview }): ReactElement {
  const active = activeModelOf(overview);
  return (
    <>
      <p className="muted">
        Tasks use the selected model. It is sent your messages and the text of pages, and never your secrets.
      </p>
      <ul className="list">
        {overview.settings.models.map((model) => (
          <li key={model.id}>
            <label className="row grow">
              <input
                type="radio"
                name="active"
                checked={model === active}
                onChange={() => attempt(apply(ask('settings.change', { activeModel: model.id })))}
              />
              <strong>{model.model}</strong>
              <span className="clip muted">
                {PRESETS[model.provider].label} · {model.baseUrl}
              </span>
            </label>
            {model === active && <Chip tone="accent">In use</Chip>}
            <IconButton icon={Pencil} label={`Edit ${model.model}`} onClick={() => editModel(model)} />
            <RemoveButton
              what={model.model}
              loss="Its stored key is deleted. Conversations stay."
              remove={() => ask('models.remove', { id: model.id })}
            />
          </li>
        ))}
      </ul>
      <div>
        <Button kind={active ? 'plain' : 'primary'} icon={Plus} onClick={() => editModel()}>
          Connect a model
        </Button>
      </div>
    </>
  );
}
