openapi: 3.1.0
info:
  title: warrant
  version: 0.1.0
  license: {name: Apache-2.0, identifier: Apache-2.0}
  description: |
    Decides an agent's proposals and records them in a signed ledger. The key selects the tenant.

    `x-roles` lists the roles that may call an operation. Each `operationId` is the name that the
    C API's `wr_call()` takes, and `x-flags` names the operation that a query flag selects instead.
    In a request, a member that is null counts as absent. Answers may gain members in later versions.
servers:
  - url: http://127.0.0.1:8470
security:
  - key: []

paths:
  /api/v1/admissions:
    post:
      operationId: decide
      summary: Decide a proposal
      x-roles: [agent, enforcer, admin]
      x-flags: {redeem: decide-and-redeem}
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
        - name: redeem
          in: query
          description: Also spend the warrant, in the same commit.
          schema: {type: boolean, default: false}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "proposal.schema.json"}
      responses:
        "200":
          description: The decision, whatever it is. It is already on disk.
          content:
            application/json:
              schema: {$ref: "decision.schema.json"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/redemptions:
    post:
      operationId: redeem
      summary: Spend a warrant
      description: >-
        A refusal is a 409 whose `reasonCodes` hold `bad-warrant`, `action-mismatch`,
        `already-redeemed`, `void`, `expired` or `hold`.
      x-roles: [agent, enforcer, admin]
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Redemption"}
      responses:
        "200":
          description: The action may run, once.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Redeemed"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/cancellations:
    post:
      operationId: cancel
      summary: Void a warrant that has not been redeemed
      x-roles: [agent, enforcer, admin]
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Subject"}
      responses:
        "200":
          description: The warrant is void.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Cancelled"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/receipts:
    post:
      operationId: receipt
      summary: Record what became of an action
      description: A reviewer may report only `reversed`.
      x-roles: [agent, enforcer, reviewer, admin]
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "receipt.schema.json"}
      responses:
        "200":
          description: The receipt is recorded.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Reported"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/reviews:
    get:
      operationId: review-list
      summary: List the pending reviews, the soonest to expire first
      x-roles: [reviewer, auditor, admin]
      parameters:
        - name: after
          in: query
          description: The last page's `next`.
          schema: {type: string}
        - name: limit
          in: query
          description: The most reviews to list.
          schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Reviews"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/reviews/{id}:
    get:
      operationId: review-show
      summary: One review
      description: An agent or enforcer may read only a review that its own key proposed.
      x-roles: [agent, enforcer, reviewer, auditor, admin]
      parameters:
        - $ref: "#/components/parameters/Id"
        - name: wait
          in: query
          description: Seconds to wait while it is pending. More than 300 counts as 300.
          schema: {type: integer, minimum: 0, default: 0}
      responses:
        "200":
          description: The review. Its proposer gets only `id`, `status` and `expiresAt`.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Review"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/reviews/{id}/approve:
    post:
      operationId: review-approve
      summary: Approve a held action
      x-roles: [reviewer, admin]
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
        - $ref: "#/components/parameters/Id"
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Approval"}
      responses:
        "200":
          description: The approval is recorded. The review may need more.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Verdict"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/reviews/{id}/reject:
    post:
      operationId: review-reject
      summary: Reject a held action
      x-roles: [reviewer, admin]
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
        - $ref: "#/components/parameters/Id"
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Note"}
      responses:
        "200":
          description: The rejection is recorded.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Verdict"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/reviews/{id}/host-approval:
    post:
      operationId: review-host-approve
      summary: Record a yes at a coding agent's own prompt
      description: Only for a review that this key proposed with `facts.host`, and that is not restricted.
      x-roles: [enforcer, admin]
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
        - $ref: "#/components/parameters/Id"
      responses:
        "200":
          description: The approval is recorded. It earns no trust.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Verdict"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/tools:
    post:
      operationId: tool-pin
      summary: Hold a tool's definition against the pinned one
      x-roles: [enforcer, admin]
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Sighting"}
      responses:
        "200":
          description: The first definition seen is accepted.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Pin"}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: tool-list
      summary: List the pinned definitions
      x-roles: [reviewer, auditor, admin]
      parameters:
        - name: after
          in: query
          description: The last page's `next`.
          schema: {type: string}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Pins"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/tools/{id}/accept:
    post:
      operationId: tool-accept
      summary: Accept a changed definition
      x-roles: [reviewer, admin]
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
        - $ref: "#/components/parameters/Id"
      responses:
        "200":
          description: It is now the pinned one.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Pin"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/postings:
    post:
      operationId: posting-add
      summary: Decide on a proved payout and, if it is admitted, post it
      x-roles: [enforcer, admin]
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/PostingRequest"}
      responses:
        "200":
          description: The outcome, whatever it is. An entry that does not hold is a 409.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/PostingOutcome"}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: posting-list
      summary: List the postings, oldest first
      x-roles: [reviewer, auditor, admin]
      parameters:
        - name: from
          in: query
          description: The last page's `next`.
          schema: {type: integer, minimum: 0}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Postings"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/reconciliations:
    post:
      operationId: reconciliation-add
      summary: Keep a run's report
      x-roles: [enforcer, admin]
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/ReconciliationReport"}
      responses:
        "200":
          description: A report equal to the latest adds no entry.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Reconciliation"}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: reconciliation-list
      summary: List the reports, newest first
      x-roles: [reviewer, auditor, admin]
      parameters:
        - name: from
          in: query
          description: The last page's `next`.
          schema: {type: integer, minimum: 0}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Reconciliations"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/reconciliations/{id}:
    get:
      operationId: reconciliation-show
      summary: Show one report
      x-roles: [reviewer, auditor, admin]
      parameters:
        - $ref: "#/components/parameters/Id"
      responses:
        "200":
          description: It has no `report` once erased.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Reconciliation"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/holds:
    post:
      operationId: hold-add
      summary: Stop matching actions, or all
      x-roles: [reviewer, admin]
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/HoldRequest"}
      responses:
        "200":
          description: The hold is in force.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Hold"}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: hold-list
      summary: List the holds in force
      x-roles: [reviewer, auditor, admin]
      responses:
        "200":
          description: The holds.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Holds"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/holds/{id}/lift:
    post:
      operationId: hold-lift
      summary: End a hold
      x-roles: [admin]
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
        - $ref: "#/components/parameters/Id"
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Note"}
      responses:
        "200":
          description: The hold has ended.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Lifted"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/status:
    get:
      operationId: status
      summary: Holds, the queue, budgets and ladders
      x-roles: [auditor, admin]
      responses:
        "200":
          description: The state now.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Status"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/autonomy:
    get:
      operationId: autonomy-list
      summary: Each ladder, what it needs and how it got there
      x-roles: [reviewer, auditor, admin]
      parameters:
        - name: from
          in: query
          description: The last page's `next`.
          schema: {type: integer, minimum: 0}
        - name: limit
          in: query
          description: The most to list.
          schema: {type: integer, minimum: 1, maximum: 50, default: 25}
        - name: category
          in: query
          description: Only this category.
          schema: {type: string}
        - name: actor
          in: query
          description: Where each actor has a ladder, only this actor's.
          schema: {type: string}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/LadderPage"}
        default: {$ref: "#/components/responses/Problem"}
    post:
      operationId: autonomy-set
      summary: Override a ladder's level
      x-roles: [admin]
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Override"}
      responses:
        "200":
          description: The override is recorded.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Overridden"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/identity:
    get:
      operationId: identity
      summary: Who the caller is, and what it may call
      x-roles: [agent, enforcer, reviewer, auditor, admin]
      responses:
        "200":
          description: The operator has no `name`.
          content:
            application/json:
              schema:
                type: object
                required: [tenant, role, actor, operations]
                properties:
                  tenant: {type: string}
                  role: {enum: [operator, agent, enforcer, reviewer, auditor, admin]}
                  name: {type: string}
                  actor: {type: string, description: The pattern of actors that it acts for.}
                  generated: {type: boolean, description: The demo made this ledger's traffic up.}
                  operations: {type: array, items: {type: string}}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/overview:
    get:
      operationId: overview
      summary: What was decided lately, its value, and what waits
      x-roles: [reviewer, auditor, admin]
      parameters:
        - name: window
          in: query
          description: How far back.
          schema: {enum: [24h, 7d, 30d], default: 24h}
      responses:
        "200":
          description: The window, and the state now.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Overview"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/inbox:
    get:
      operationId: inbox
      summary: Pending reviews, riskiest first
      x-roles: [reviewer, auditor, admin]
      parameters:
        - name: after
          in: query
          description: The last page's `next`.
          schema: {type: string}
        - name: limit
          in: query
          description: The most to list.
          schema: {type: integer, minimum: 1, maximum: 100, default: 25}
        - name: unless
          in: query
          description: The `version` that the caller has. If it still holds, the answer says `unchanged`.
          schema: {type: string}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Inbox"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/search:
    get:
      operationId: search
      summary: Search entries, newest first
      x-roles: [auditor, admin]
      parameters:
        - name: from
          in: query
          description: The last page's `next`.
          schema: {type: integer, minimum: 0}
        - name: limit
          in: query
          description: The most to list.
          schema: {type: integer, minimum: 1, maximum: 500, default: 50}
        - name: q
          in: query
          description: An entry's id, or a value of any filter from `kind` to `session`.
          schema: {type: string}
        - name: kind
          in: query
          description: Entries of this kind.
          schema: {$ref: "entry.schema.json#/properties/kind"}
        - name: decision
          in: query
          description: Decisions with this result.
          schema: {$ref: "entry.schema.json#/properties/decision"}
        - name: status
          in: query
          description: Receipts with this status.
          schema: {$ref: "entry.schema.json#/properties/status"}
        - name: actor
          in: query
          description: Entries with this actor.
          schema: {type: string}
        - name: tool
          in: query
          description: Entries with this tool.
          schema: {type: string}
        - name: category
          in: query
          description: Entries with this category.
          schema: {type: string}
        - name: by
          in: query
          description: Entries made with the key of this name.
          schema: {type: string}
        - name: reason
          in: query
          description: Decisions and refusals with this reason code.
          schema: {type: string}
        - name: target
          in: query
          description: A decision's target, or its keyed digest.
          schema: {type: string}
        - name: recipient
          in: query
          description: One of a decision's recipients, or its keyed digest.
          schema: {type: string}
        - name: session
          in: query
          description: The name of a session, an agent's key or an actor, or the keyed digest.
          schema: {type: string}
        - name: only
          in: query
          description: Rejections, reversals, ladder overrides, holds and releases.
          schema: {enum: [overrides]}
        - name: since
          in: query
          description: An RFC 3339 time, or a date in UTC. It is included.
          schema: {type: string}
        - name: until
          in: query
          description: A time, which is left out, or a date, which is included.
          schema: {type: string}
      responses:
        "200":
          description: A page, which may be short or empty although more follow.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Found"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/stories/{id}:
    get:
      operationId: story
      summary: One action from proposal to receipt
      x-roles: [auditor, admin]
      parameters:
        - $ref: "#/components/parameters/Id"
      responses:
        "200":
          description: The entries linked to this one, and its proof.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Story"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/policies:
    get:
      operationId: policy-list
      summary: The policies that were applied, newest first
      x-roles: [auditor, admin]
      parameters:
        - name: from
          in: query
          description: The last page's `next`.
          schema: {type: integer, minimum: 0}
        - name: limit
          in: query
          description: The most to list.
          schema: {type: integer, minimum: 1, maximum: 200, default: 50}
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Policies"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/policies/{id}:
    get:
      operationId: policy-get
      summary: One policy that was applied
      x-roles: [auditor, admin]
      parameters:
        - $ref: "#/components/parameters/Id"
      responses:
        "200":
          description: The policy with its text.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/PastPolicy"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/checkpoint:
    get:
      operationId: checkpoint
      summary: The latest checkpoint
      x-roles: [agent, enforcer, reviewer, auditor, admin]
      responses:
        "200":
          description: A signed note (c2sp.org/tlog-checkpoint).
          content:
            text/plain:
              schema: {type: string}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/pubkey:
    get:
      operationId: pubkey
      summary: The key that verifies warrants and exports
      x-roles: [agent, enforcer, reviewer, auditor, admin]
      responses:
        "200":
          description: One line.
          content:
            text/plain:
              schema: {type: string}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/pubkeys:
    get:
      operationId: pubkey-list
      summary: Every verifier key that the ledger has had, and the next
      x-roles: [agent, enforcer, reviewer, auditor, admin]
      responses:
        "200":
          description: Oldest first.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/VerifierKeys"}
        default: {$ref: "#/components/responses/Problem"}
    post:
      operationId: pubkey-rotate
      summary: Replace the signing key
      x-roles: [admin]
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                overlap: {type: string, default: 30d, description: "How long the old key signs too: 0 to 365d."}
                note: {type: string}
      responses:
        "200":
          description: The new key signs from now on.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/SigningRotation"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/consistency:
    get:
      operationId: consistency
      summary: The latest checkpoint, and a proof that it extends an earlier tree
      x-roles: [agent, enforcer, reviewer, auditor, admin]
      parameters:
        - name: from
          in: query
          description: The earlier tree's size.
          schema: {type: integer, minimum: 0, default: 0}
        - name: to
          in: query
          description: The later tree's size, at least `from`. By default the checkpoint's.
          schema: {type: integer, minimum: 0}
      responses:
        "200":
          description: There is no proof if either size is beyond the checkpoint.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Consistency"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/entries:
    get:
      operationId: log
      summary: List entries
      x-roles: [auditor, admin]
      parameters:
        - name: from
          in: query
          description: The index to start at, such as the last page's `next`.
          schema: {type: integer, minimum: 0}
        - name: limit
          in: query
          description: The most entries to list.
          schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
        - name: order
          in: query
          description: Which come first.
          schema: {enum: [oldest, newest], default: oldest}
        - name: kind
          in: query
          description: Only entries of this kind.
          schema: {$ref: "entry.schema.json#/properties/kind"}
        - name: decision
          in: query
          description: Only decisions with this result.
          schema: {$ref: "entry.schema.json#/properties/decision"}
        - name: actor
          in: query
          description: Only decisions whose actor matches this pattern.
          schema: {type: string}
        - name: since
          in: query
          description: Only entries from this day or RFC 3339 time on, or this long ago.
          schema: {type: string}
        - name: until
          in: query
          description: Only entries up to this day or time, and including it.
          schema: {type: string}
        - name: tool
          in: query
          description: Only decisions whose tool matches this pattern.
          schema: {type: string}
      responses:
        "200":
          description: A page, which may be empty although more follow.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Page"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/entries/{id}:
    get:
      operationId: explain
      summary: One entry in full
      x-roles: [auditor, admin]
      parameters:
        - $ref: "#/components/parameters/Id"
      responses:
        "200":
          description: The entry, its payload, the policy lines behind it and what followed.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Explanation"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/entries/{id}/proof:
    get:
      operationId: prove
      summary: Prove that an entry is in the ledger
      x-roles: [auditor, admin]
      parameters:
        - $ref: "#/components/parameters/Id"
      responses:
        "200":
          description: A proof (c2sp.org/tlog-proof) with the entry's text as its extra data.
          content:
            text/plain:
              schema: {type: string}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/export:
    get:
      operationId: export
      summary: The whole ledger
      x-roles: [auditor, admin]
      responses:
        "200":
          description: A line for each entry, then the checkpoint. The schema is of one line.
          content:
            application/x-ndjson:
              schema: {$ref: "#/components/schemas/ExportLine"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/verifications:
    post:
      operationId: verify
      summary: Check the tree, signature, payloads and state
      x-roles: [auditor, admin]
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/VerificationRequest"}
      responses:
        "200":
          description: The result. Read `ok`.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Verification"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/packets:
    post:
      operationId: packet
      summary: Some entries with their proofs and policies, as evidence
      x-roles: [auditor, admin]
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/PacketRequest"}
      responses:
        "200":
          description: A header, the entries, a summary and a seal. The schema is of one line.
          content:
            application/x-ndjson:
              schema: {$ref: "#/components/schemas/PacketLine"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/replays:
    post:
      operationId: replay
      summary: Decide each recorded proposal again
      x-roles: [auditor, admin]
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      responses:
        "200":
          description: A line for each finding, then a summary. The schema is of one line.
          content:
            application/x-ndjson:
              schema: {$ref: "#/components/schemas/ReplayLine"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/correlations:
    post:
      operationId: correlate
      summary: Hold receipts against decisions
      x-roles: [auditor, admin]
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/CorrelationRequest"}
      responses:
        "200":
          description: A line for each finding, then a summary. The schema is of one line.
          content:
            application/x-ndjson:
              schema: {$ref: "#/components/schemas/CorrelationLine"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/policy:
    get:
      operationId: policy-show
      summary: The active policy
      x-roles: [auditor, admin]
      responses:
        "200":
          description: Its source.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/ActivePolicy"}
        default: {$ref: "#/components/responses/Problem"}
    post:
      operationId: policy-apply
      summary: Make a policy the active one
      x-roles: [admin]
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/PolicySource"}
      responses:
        "200":
          description: The next decision uses it.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/AppliedPolicy"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/policy/bundles:
    post:
      operationId: policy-bundle
      summary: Sign a bundle of the active policy
      x-roles: [admin]
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/BundleRequest"}
      responses:
        "200":
          description: Another ledger takes it once.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Bundle"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/policy/signers:
    get:
      operationId: signers-list
      summary: Whose signature a new policy needs
      x-roles: [auditor, admin]
      responses:
        "200":
          description: Empty if it needs none.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Signers"}
        default: {$ref: "#/components/responses/Problem"}
    post:
      operationId: signers-set
      summary: Require that policies come in signed bundles
      x-roles: [admin]
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/SignersRequest"}
      responses:
        "200":
          description: From now on only the operator can change the list.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Signers"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/rollout:
    get:
      operationId: rollout-status
      summary: Where the rollout stands
      x-roles: [auditor, admin]
      responses:
        "200":
          description: Its stage, and how its candidate compares.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Rollout"}
        default: {$ref: "#/components/responses/Problem"}
    post:
      operationId: rollout-start
      summary: Run a candidate policy in shadow
      x-roles: [admin]
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/PolicySource"}
      responses:
        "200":
          description: It changes no answer.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/RolloutStep"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/rollout/advance:
    post:
      operationId: rollout-advance
      summary: Let the candidate decide for more actors, or for all
      x-roles: [admin]
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/RolloutAdvance"}
      responses:
        "200":
          description: The next decision follows it.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/RolloutStep"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/rollout/back:
    post:
      operationId: rollout-back
      summary: Undo the rollout's latest step
      x-roles: [admin]
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/RolloutBack"}
      responses:
        "200":
          description: The next decision follows it.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/RolloutStep"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/backtests:
    post:
      operationId: backtest
      summary: Decide the recorded history again under a candidate policy
      x-roles: [auditor, admin]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/BacktestRequest"}
      responses:
        "200":
          description: What would change. Nothing is recorded.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Backtest"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/suggestions:
    get:
      operationId: suggest
      summary: Tools, limits and budgets that traffic suggests
      x-roles: [auditor, admin]
      parameters:
        - {name: since, in: query, schema: {$ref: "#/components/schemas/Moment"}}
      responses:
        "200":
          description: All of them, whatever their status.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Suggestions"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/suggestions/{id}/accept:
    post:
      operationId: suggestion-accept
      summary: Accept a suggestion
      x-roles: [admin]
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
        - $ref: "#/components/parameters/Id"
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/SuggestionNote"}
      responses:
        "200":
          description: It is recorded. The policy does not change.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/SuggestionVerdict"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/suggestions/{id}/dismiss:
    post:
      operationId: suggestion-dismiss
      summary: Dismiss a suggestion or a finding of drift
      x-roles: [admin]
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
        - $ref: "#/components/parameters/Id"
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/SuggestionNote"}
      responses:
        "200":
          description: It is recorded. The policy does not change.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/SuggestionVerdict"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/candidate:
    get:
      operationId: candidate
      summary: The active policy with the accepted suggestions worked in
      x-roles: [auditor, admin]
      parameters:
        - {name: since, in: query, schema: {$ref: "#/components/schemas/Moment"}}
      responses:
        "200":
          description: A policy that loads. It is not applied.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Candidate"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/questions:
    get:
      operationId: questions
      summary: The questions whose answers change the most decisions
      x-roles: [auditor, admin]
      parameters:
        - {name: since, in: query, schema: {$ref: "#/components/schemas/Moment"}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 25, default: 5}}
      responses:
        "200":
          description: The most changes first.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Questions"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/drift:
    get:
      operationId: drift
      summary: Drift and debt
      x-roles: [auditor, admin]
      parameters:
        - {name: since, in: query, schema: {$ref: "#/components/schemas/Moment"}}
        - {name: recent, in: query, schema: {$ref: "#/components/schemas/Moment"}}
      responses:
        "200":
          description: The findings, and the status that those not dismissed give.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Drift"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/erasures:
    post:
      operationId: erase
      summary: Erase the payload of a decision, a verdict or a receipt
      x-roles: [admin]
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Subject"}
      responses:
        "200":
          description: The payload is gone, and the entry stays.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Erased"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/erasures/searches:
    post:
      operationId: erasure-search
      summary: List the payloads of a recipient or a target, or the old ones, newest first
      x-roles: [admin]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              description: Give one of `recipient`, `target` and `olderThan`.
              additionalProperties: false
              properties:
                recipient: {type: string}
                target: {type: string}
                olderThan: {type: string, description: "A duration, such as 90d."}
                from: {type: integer, minimum: 0, description: "The `next` of the page before."}
      responses:
        "200":
          description: One page. It may be empty and still have `next`.
          content:
            application/json:
              schema:
                type: object
                required: [matches]
                properties:
                  next: {type: integer}
                  matches:
                    type: array
                    items:
                      type: object
                      required: [id, kind, time, match]
                      properties:
                        id: {type: string}
                        kind: {type: string}
                        time: {type: string, format: date-time}
                        match: {enum: [due, mention, permanent]}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/erasures/sweeps:
    post:
      operationId: erasure-sweep
      summary: Erase one batch of old payloads
      x-roles: [admin]
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [olderThan]
              additionalProperties: false
              properties:
                olderThan: {type: string, description: "A duration, such as 90d."}
      responses:
        "200":
          description: What the batch did. Call again while `more` is true.
          content:
            application/json:
              schema:
                type: object
                required: [erased, spared, more]
                properties:
                  id: {type: string, description: "The new entry's id, or else the last one's."}
                  erased: {type: integer}
                  spared: {type: integer, description: "Kept for an open review or live warrant."}
                  more: {type: boolean}
                  replayed: {const: true}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/keys:
    post:
      operationId: key-create
      summary: Make an API key
      x-roles: [admin]
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/KeyRequest"}
      responses:
        "200":
          description: The key. Only its hash is stored.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/NewKey"}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: key-list
      summary: List the keys that have not been revoked
      x-roles: [admin]
      responses:
        "200":
          description: The keys, without their secrets.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Keys"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/usage:
    get:
      operationId: usage
      summary: Count the tenant's decisions by month
      x-roles: [auditor, admin]
      parameters:
        - $ref: "#/components/parameters/Month"
      responses:
        "200":
          description: The month that was named, or else the last 120 at most, oldest first.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/MonthlyUsage"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/usage.csv:
    get:
      operationId: usage-csv
      summary: The same as CSV
      x-roles: [auditor, admin]
      parameters:
        - $ref: "#/components/parameters/Month"
      responses:
        "200":
          description: A header, and a row for each month.
          content:
            text/csv:
              schema: {type: string}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/usage/keys:
    get:
      operationId: usage-by-key
      summary: Count one month's decisions by key
      x-roles: [auditor, admin]
      parameters:
        - $ref: "#/components/parameters/Month"
      responses:
        "200":
          description: The month that was named, or else the current one.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/KeyUsage"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/keys/{name}/rotate:
    post:
      operationId: key-rotate
      summary: Give a key a new secret
      x-roles: [admin]
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
        - {name: name, in: path, required: true, schema: {type: string}}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                overlap:
                  description: How long the old secret still works, up to 90d. Default 0.
                  type: [string, "null"]
                expires: {$ref: "#/components/schemas/KeyExpiry"}
                rate: {$ref: "#/components/schemas/KeyRate"}
      responses:
        "200":
          description: The same key, with its new secret. Terms that were not named stay.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/NewKey"}
        default: {$ref: "#/components/responses/Problem"}

  /api/v1/keys/{name}/revoke:
    post:
      operationId: key-revoke
      summary: Revoke a key
      x-roles: [admin]
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
        - {name: name, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: The key no longer works.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Revoked"}
        default: {$ref: "#/components/responses/Problem"}

  /access/v1/evaluation:
    post:
      operationId: authzen-evaluation
      summary: Decide an AuthZEN evaluation (not in the C API)
      x-roles: [enforcer, admin]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/AuthzenEvaluation"}
      responses:
        "200":
          description: A denial is a 200 too.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/AuthzenDecision"}
        default: {$ref: "#/components/responses/Problem"}

  /access/v1/evaluations:
    post:
      operationId: authzen-evaluations
      summary: Decide several, in one commit (not in the C API)
      x-roles: [enforcer, admin]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/AuthzenEvaluations"}
      responses:
        "200":
          description: A denial is a 200 too.
          content:
            application/json:
              schema:
                oneOf:
                  - $ref: "#/components/schemas/AuthzenDecision"
                  - type: object
                    required: [evaluations]
                    properties:
                      evaluations:
                        type: array
                        items: {$ref: "#/components/schemas/AuthzenDecision"}
        default: {$ref: "#/components/responses/Problem"}

  /.well-known/authzen-configuration:
    get:
      operationId: authzen-configuration
      summary: Where the AuthZEN endpoints are
      security: []
      x-roles: []
      responses:
        "200":
          description: Their addresses.
          content:
            application/json:
              schema:
                type: object
                required: [policy_decision_point, access_evaluation_endpoint]
                properties:
                  policy_decision_point: {type: string}
                  access_evaluation_endpoint: {type: string}
                  access_evaluations_endpoint: {type: string}
        default: {$ref: "#/components/responses/Problem"}

  /healthz:
    get:
      operationId: healthz
      summary: Whether the process answers
      security: []
      x-roles: []
      responses:
        "200": {$ref: "#/components/responses/Probe"}
        default: {$ref: "#/components/responses/Problem"}

  /readyz:
    get:
      operationId: readyz
      summary: Whether the ledger's signed head loads
      security: []
      x-roles: []
      responses:
        "200": {$ref: "#/components/responses/Probe"}
        default: {$ref: "#/components/responses/Problem"}

components:
  securitySchemes:
    key:
      type: http
      scheme: bearer
      description: From `warrant key create`.

  parameters:
    IdempotencyKey:
      name: Idempotency-Key
      in: header
      description: >-
        Kept per credential for 24 hours. A repeat changes nothing and gets the first answer with
        `replayed`, or 422 if the request differs. Operations that record nothing run again.
      schema: {type: string, maxLength: 255, pattern: "^[!-~]([ -~]*[!-~])?$"}
    Month:
      name: month
      in: query
      description: A calendar month in UTC.
      schema: {type: string, pattern: "^([0-9]{4}-[0-9]{2}|current|previous)$"}
    Id:
      name: id
      in: path
      required: true
      description: An id such as d_7, r_7, h_8 or e_9, or an entry's index.
      schema: {type: string}

  responses:
    Probe:
      description: It does.
      content:
        application/json:
          schema: {type: object, required: [ok], properties: {ok: {const: true}}}
    Problem:
      description: >-
        400 bad input, 401 no live key, 403 not this key's to do, 404 unknown id, 409 refused,
        413 too large, 422 idempotency key reused, 429 over a rate or quota, 503 no ledger.
      content:
        application/problem+json:
          schema: {$ref: "problem.schema.json"}

  schemas:
    Time: {type: string, format: date-time}
    Texts: {type: array, items: {type: string}}
    Role: {enum: [agent, enforcer, reviewer, auditor, admin]}
    AuthzenEntity:
      type: object
      required: [type, id]
      properties:
        type: {type: string}
        id: {type: string}
        properties: {type: object}
    AuthzenAction:
      type: object
      required: [name]
      properties:
        name: {type: string}
        properties: {type: object}
    AuthzenEvaluation:
      description: It needs a subject, an action and a resource, of its own or from the defaults.
      type: object
      properties:
        subject: {$ref: "#/components/schemas/AuthzenEntity"}
        action: {$ref: "#/components/schemas/AuthzenAction"}
        resource: {$ref: "#/components/schemas/AuthzenEntity"}
        context: {type: object}
    AuthzenEvaluations:
      type: object
      properties:
        subject: {$ref: "#/components/schemas/AuthzenEntity"}
        action: {$ref: "#/components/schemas/AuthzenAction"}
        resource: {$ref: "#/components/schemas/AuthzenEntity"}
        context: {type: object}
        evaluations:
          type: array
          maxItems: 100
          items: {$ref: "#/components/schemas/AuthzenEvaluation"}
        options:
          type: object
          properties:
            evaluations_semantic: {enum: [execute_all, deny_on_first_deny, permit_on_first_permit]}
    AuthzenDecision:
      type: object
      required: [decision, context]
      properties:
        decision:
          description: Whether the action may run exactly as asked. If so, its warrant is redeemed.
          type: boolean
        context:
          type: object
          properties:
            id: {type: string}
            effect: {enum: [admit, narrow, review, block]}
            mode: {enum: [observe, warn, review, enforce]}
            reasonCodes: {$ref: "#/components/schemas/Texts"}
            missingFields: {$ref: "#/components/schemas/Texts"}
            invalidFields: {$ref: "#/components/schemas/Texts"}
            reviewId: {type: string}
            narrowedArgs: {type: object}
            error:
              type: object
              required: [status, message]
              properties:
                status: {type: integer}
                message: {type: string}
    Files:
      description: The files that the policy names, as name and text.
      type: object
      additionalProperties: {type: string}

    Subject:
      type: object
      required: [id]
      additionalProperties: false
      properties:
        id: {type: string}

    Redemption:
      type: object
      required: [warrant, action]
      additionalProperties: false
      properties:
        warrant: {type: string}
        action: {$ref: "proposal.schema.json"}

    Redeemed:
      type: object
      required: [id, entry, time, selfReported, redeemed, mode]
      properties:
        id: {type: string, description: "The decision's id."}
        entry: {type: string, description: "The new entry's id."}
        time: {$ref: "#/components/schemas/Time"}
        selfReported: {type: boolean, description: "An agent's key made the call."}
        redeemed: {const: true}
        mode: {$ref: "entry.schema.json#/properties/mode"}
        replayed: {const: true}

    Cancelled:
      type: object
      required: [id, entry, time, selfReported, cancelled]
      properties:
        id: {type: string, description: "The decision's id."}
        entry: {type: string, description: "The new entry's id."}
        time: {$ref: "#/components/schemas/Time"}
        selfReported: {type: boolean, description: "An agent's key made the call."}
        cancelled: {const: true}
        replayed: {const: true}

    Reported:
      type: object
      required: [id, entry, time, selfReported, status]
      properties:
        id: {type: string, description: "The decision's id."}
        entry: {type: string, description: "The new entry's id."}
        time: {$ref: "#/components/schemas/Time"}
        selfReported: {type: boolean, description: "An agent's key made the call."}
        status: {$ref: "receipt.schema.json#/properties/status"}
        replayed: {const: true}

    Erased:
      type: object
      required: [id, entry, erased]
      properties:
        id: {type: string}
        entry: {type: string, description: "The new entry's id."}
        erased: {const: true}
        replayed: {const: true}

    Page:
      type: object
      required: [entries]
      properties:
        entries: {type: array, items: {$ref: "entry.schema.json"}}
        next: {type: integer, description: "The `from` of the next page. Absent on the last."}

    Explanation:
      type: object
      required: [id, entry, payload, later]
      properties:
        id: {type: string}
        entry: {$ref: "entry.schema.json"}
        payload: {type: [object, "null"], description: "Null once it is erased."}
        policy:
          type: object
          required: [id, name, time]
          properties:
            id: {type: string}
            name: {type: string}
            time: {$ref: "#/components/schemas/Time"}
        permit: {$ref: "#/components/schemas/Permit"}
        findings: {type: array, items: {$ref: "#/components/schemas/CheckFinding"}}
        later: {type: array, items: {$ref: "entry.schema.json"}}
        shadow:
          description: What a rollout's other policy made of the decision.
          type: object
          required: [entry]
          properties:
            entry: {$ref: "entry.schema.json"}
            findings: {type: array, items: {$ref: "#/components/schemas/CheckFinding"}}

    CheckFinding:
      type: object
      required: [code, decision]
      properties:
        code: {type: string}
        decision: {$ref: "entry.schema.json#/properties/decision"}
        reason: {type: string}
        field: {type: string}
        evidence: {type: string}
        rule: {type: string, description: "The id of the rule behind it."}
        name: {type: string, description: "The budget or guard behind it."}
        subject: {type: string, description: "The fact that it is about."}
        ceiling: {type: string, description: "What it narrows to."}
        cleared: {const: true, description: "An approval cleared it."}
        detail: {type: string}
        file: {type: string}
        line: {type: integer}
        source: {type: string, description: "The text of that line."}

    Permit:
      type: object
      required: [rule, file, line]
      properties:
        rule: {type: string}
        file: {type: string}
        line: {type: integer}
        source: {type: string}

    Reviews:
      type: object
      required: [reviews]
      properties:
        reviews: {type: array, items: {$ref: "#/components/schemas/Review"}}
        next: {type: string, description: "The `after` of the next page. Absent on the last."}

    Review:
      type: object
      required: [id, status, expiresAt]
      properties:
        id: {type: string}
        status: {enum: [pending, approved, rejected, expired, used]}
        expiresAt: {$ref: "#/components/schemas/Time"}
        decisionId: {type: string}
        time: {$ref: "#/components/schemas/Time"}
        afterTheFact: {type: boolean, description: "A sample of what was granted automatically."}
        actor: {type: string}
        tool: {type: string}
        amount: {type: string}
        currency: {type: string}
        grantedAmount: {type: string}
        reasonCodes: {$ref: "#/components/schemas/Texts"}
        reviewers: {$ref: "#/components/schemas/Texts"}
        approvalsNeeded: {type: integer}
        approvedBy: {$ref: "#/components/schemas/Texts"}
        approvedAmount: {type: string}
        permit: {$ref: "#/components/schemas/Permit"}
        findings: {type: array, items: {$ref: "#/components/schemas/CheckFinding"}}
        action: {type: object, description: "As proposed. Absent once it is erased."}
        evidenceRefs: {$ref: "#/components/schemas/Texts"}
        page: {description: "The proposal's `facts.page`. For a browser's step, what was opened and filled in."}
        summary: {type: string, description: "The proposer's own words."}
        redacted: {$ref: "#/components/schemas/Texts"}
        urgency: {enum: [high, objection, routine, sample], description: "This and the rest are only in the inbox."}
        urgencyReason: {type: string}
        narrowing:
          type: object
          required: [ifApproved]
          properties:
            ifApproved: {$ref: "#/components/schemas/Prospect"}
            withoutReview: {$ref: "#/components/schemas/Prospect"}
        history:
          type: object
          required: [firstSeen, byDecision, approved, rejected, reversed, recent]
          properties:
            firstSeen: {$ref: "#/components/schemas/Time"}
            byDecision: {$ref: "#/components/schemas/Counts"}
            approved: {type: integer}
            rejected: {type: integer}
            reversed: {type: integer}
            recent: {type: array, items: {$ref: "entry.schema.json"}}

    Note:
      type: object
      additionalProperties: false
      properties:
        note: {type: string}

    Approval:
      type: object
      additionalProperties: false
      properties:
        note: {type: string}
        amount: {type: [number, string], description: "A smaller amount, in major units."}

    Verdict:
      type: object
      required: [id, entry, time, status]
      properties:
        id: {type: string, description: "The review's id."}
        entry: {type: string, description: "The new entry's id."}
        time: {$ref: "#/components/schemas/Time"}
        status: {enum: [pending, approved, rejected]}
        amount: {type: string}
        approvalsLeft: {type: integer}
        hasty: {const: true, description: "The review_fatigue guard asks for a second person."}
        replayed: {const: true}

    Sighting:
      type: object
      required: [tool, definition]
      additionalProperties: false
      properties:
        tool: {type: string, description: "The action's name."}
        server: {type: string, description: "Keeps tools of one name apart."}
        definition: {type: object}

    Pin:
      type: object
      required: [id, tool, status]
      properties:
        id: {type: string, description: "The entry that holds the definition."}
        tool: {type: string}
        server: {type: string}
        status: {enum: [accepted, changed]}
        digest: {type: string}
        accepted: {type: object, description: "The pinned definition, if this one differs."}
        changed: {type: object}
        replayed: {const: true}

    Pins:
      type: object
      required: [tools]
      properties:
        tools: {type: array, items: {$ref: "#/components/schemas/Pin"}}
        next: {type: string, description: "The `after` of the next page. Absent on the last."}

    Minor: {type: integer, minimum: 0, description: An amount in the currency's minor unit.}

    JournalLines:
      type: array
      items:
        type: object
        additionalProperties: false
        required: [account]
        properties:
          account: {enum: [bank, fees, tax, receivables]}
          debit: {$ref: "#/components/schemas/Minor"}
          credit: {$ref: "#/components/schemas/Minor"}

    PostingProof:
      type: object
      additionalProperties: false
      required: [verdict, rule, solver, tolerance]
      properties:
        verdict: {const: PROVEN}
        rule: {type: string}
        solver: {type: string}
        assumptions: {$ref: "#/components/schemas/Texts"}
        tolerance: {$ref: "#/components/schemas/Minor"}

    PostingRequest:
      type: object
      additionalProperties: false
      required: [settlement, date, currency, amount, orders, lines, proof, price]
      properties:
        settlement: {type: string}
        date: {type: string, format: date}
        currency: {type: string}
        amount: {type: integer, description: In minor units. Below zero if the gateway takes money.}
        utr: {type: string}
        credit: {type: string, description: The id of the bank's line.}
        orders:
          type: array
          items:
            type: object
            additionalProperties: false
            required: [id, gross, fee, tax]
            properties:
              id: {type: string}
              gross: {$ref: "#/components/schemas/Minor"}
              fee: {$ref: "#/components/schemas/Minor"}
              tax: {$ref: "#/components/schemas/Minor"}
        adjustments:
          type: array
          items:
            type: object
            additionalProperties: false
            required: [id, amount]
            properties:
              id: {type: string}
              amount: {$ref: "#/components/schemas/Minor"}
        lines: {$ref: "#/components/schemas/JournalLines"}
        proof: {$ref: "#/components/schemas/PostingProof"}
        price:
          type: object
          additionalProperties: false
          required: [action, why]
          properties:
            action: {enum: [AUTO_POST, REVIEW]}
            why: {type: string}

    PostingOutcome:
      type: object
      required: [id, settlement, status]
      properties:
        id: {type: string, description: "The decision or, if none was needed, the earlier posting."}
        settlement: {type: string}
        status: {enum: [posted, already-posted, held, narrowed, blocked, conflict]}
        entry: {type: string, description: The posting.}
        reviewId: {type: string}
        reasonCodes: {$ref: "#/components/schemas/Texts"}
        detail: {type: string}
        replayed: {const: true}

    Postings:
      type: object
      required: [postings]
      properties:
        postings:
          type: array
          items:
            type: object
            required: [id, decisionId, time, date, currency, lines, erased]
            properties:
              id: {type: string}
              decisionId: {type: string}
              time: {$ref: "#/components/schemas/Time"}
              date: {type: string, format: date}
              currency: {type: string}
              lines: {$ref: "#/components/schemas/JournalLines"}
              erased: {type: boolean}
              settlement: {type: string}
              utr: {type: string}
              orders: {$ref: "#/components/schemas/Texts"}
              adjustments: {$ref: "#/components/schemas/Texts"}
              residual: {type: integer}
              proof: {$ref: "#/components/schemas/PostingProof"}
              reversedAt: {$ref: "#/components/schemas/Time"}
        next: {type: integer, description: "The `from` of the next page. Absent on the last."}

    ReconciliationReport:
      type: object
      description: What `warrant reconcile --publish` sends. Money is decimal text.
      additionalProperties: false
      required: [currency, amount, verdicts, actions, payouts]
      properties:
        currency: {type: string}
        amount: {type: string}
        from: {type: string, format: date}
        to: {type: string, format: date}
        calibrated: {type: boolean}
        advisor: {type: string}
        warnings: {$ref: "#/components/schemas/Texts"}
        verdicts: {type: array}
        actions: {type: array}
        postings: {type: array}
        payouts: {type: array}
        omitted: {type: integer, minimum: 0}

    Reconciliation:
      type: object
      required: [id, time]
      properties:
        id: {type: string}
        time: {$ref: "#/components/schemas/Time"}
        by: {type: string}
        erased: {type: boolean}
        report: {$ref: "#/components/schemas/ReconciliationReport"}
        replayed: {const: true}

    Reconciliations:
      type: object
      required: [reconciliations]
      properties:
        reconciliations: {type: array, items: {$ref: "#/components/schemas/Reconciliation"}}
        next: {type: integer, description: "The `from` of the next page. Absent on the last."}

    HoldRequest:
      type: object
      additionalProperties: false
      properties:
        actor: {type: string, description: "A pattern. By default the key's own."}
        tool: {type: string, default: "*"}
        target: {type: string, default: "*"}
        note: {type: string}

    Hold:
      type: object
      required: [id, time, actor, tool, target]
      properties:
        id: {type: string}
        time: {$ref: "#/components/schemas/Time"}
        actor: {type: string}
        tool: {type: string}
        target: {type: string}
        by: {type: string}
        note: {type: string}
        warnings: {$ref: "#/components/schemas/Texts"}
        replayed: {const: true}

    Holds:
      type: object
      required: [holds]
      properties:
        holds: {type: array, items: {$ref: "#/components/schemas/Hold"}}

    Lifted:
      type: object
      required: [id, entry, lifted]
      properties:
        id: {type: string, description: "The hold's id."}
        entry: {type: string, description: "The new entry's id."}
        lifted: {const: true}
        replayed: {const: true}

    Level: {$ref: "entry.schema.json#/$defs/level"}

    Override:
      type: object
      required: [category, level]
      additionalProperties: false
      properties:
        category: {type: string}
        level: {$ref: "#/components/schemas/Level"}
        actor: {type: string, description: "Needed where each actor has its own ladder."}
        pin: {type: boolean, default: false}
        note: {type: string}

    Overridden:
      type: object
      required: [id, category, from, level, pinned]
      properties:
        id: {type: string}
        category: {type: string}
        actor: {type: string}
        from: {$ref: "#/components/schemas/Level"}
        level: {$ref: "#/components/schemas/Level"}
        pinned: {type: boolean}
        replayed: {const: true}

    Status:
      type: object
      required: [time, policy, mode, entries, holds, reviews, budgets, autonomy]
      properties:
        time: {$ref: "#/components/schemas/Time"}
        policy: {type: string}
        mode: {$ref: "entry.schema.json#/properties/mode"}
        entries: {type: integer}
        holds: {type: array, items: {$ref: "#/components/schemas/Hold"}}
        reviews:
          type: object
          required: [pending, sampled]
          properties:
            pending: {type: integer}
            sampled: {type: integer}
            oldest: {$ref: "#/components/schemas/Time"}
        rollout: {enum: [shadow, actors], description: "The stage, while two policies are live."}
        suspended: {const: true, description: "The operator has suspended the tenant."}
        budgets: {type: array, items: {$ref: "#/components/schemas/Budget"}}
        autonomy: {type: object, additionalProperties: {$ref: "#/components/schemas/Ladder"}}

    Budget:
      type: object
      required: [name, of, per, windowSeconds, usage]
      properties:
        name: {type: string}
        of: {enum: [amount, count]}
        per: {enum: [tenant, actor, key, session, recipient, target]}
        windowSeconds: {type: integer}
        truncated: {const: true, description: "It lists 100 at most, of the first 10,000. The overview lists 10."}
        candidate: {const: true, description: "In the overview, it is that of a candidate that decides for some actors."}
        partial: {const: true, description: "The overview read only the scopes likeliest to be fullest."}
        usage:
          type: array
          items:
            type: object
            required: [spent, latest]
            properties:
              for: {type: string, description: "The actor, or the key's name."}
              spent: {type: string}
              limit: {type: string}
              currency: {type: string}
              latest: {type: string, description: "The id of the last decision that was charged."}
              share: {type: number, description: "In the overview, `spent` over `limit`."}

    Ladder:
      type: object
      required: [level, trust, approvals, settling, faults]
      properties:
        level: {$ref: "#/components/schemas/Level"}
        trust: {type: number}
        approvals: {type: integer}
        settling: {type: integer}
        faults: {type: integer}
        ceiling: {type: object, additionalProperties: {type: string}, description: "By currency."}
        needs:
          type: object
          properties:
            proposals: {type: integer}
            approvals: {type: integer}
            cooldownEnds: {$ref: "#/components/schemas/Time"}
            override: {const: true}
        actors: {type: object, additionalProperties: {$ref: "#/components/schemas/Ladder"}}
        truncated: {const: true, description: "It lists 10,000 actors at most."}
        category: {type: string, description: "This and the rest are only in `GET /autonomy`."}
        actor: {type: string}
        tools: {$ref: "#/components/schemas/Texts"}
        candidate: {const: true, description: "It is that of a candidate that decides for some actors."}
        per: {enum: [category, actor]}
        highest: {$ref: "#/components/schemas/Level"}
        maxError: {type: number}
        autoAfter: {type: integer}
        fullTrust: {type: number}
        pinned: {type: boolean}
        readiness:
          enum: [at-highest, needs-proposals, needs-approvals, settling, cooling-down, needs-override]
        history:
          type: array
          description: Oldest first. The last point is now.
          items:
            type: object
            required: [time, trust, level]
            properties:
              time: {$ref: "#/components/schemas/Time"}
              trust: {type: number}
              level: {$ref: "#/components/schemas/Level"}
        thinned: {const: true, description: "`history` is spread evenly over more points."}
        changes: {type: array, items: {$ref: "entry.schema.json"}, description: "The latest 20, newest first."}
        moreChanges: {const: true}

    LadderPage:
      type: object
      required: [time, ladders]
      properties:
        time: {$ref: "#/components/schemas/Time"}
        ladders: {type: array, items: {$ref: "#/components/schemas/Ladder"}}
        next: {type: integer}

    Counts:
      type: object
      required: [admit, narrow, review, block]
      properties:
        admit: {type: integer}
        narrow: {type: integer}
        review: {type: integer}
        block: {type: integer}

    Bucket:
      type: object
      required: [decisions, byDecision, byEffect]
      properties:
        start: {$ref: "#/components/schemas/Time"}
        decisions: {type: integer}
        byDecision: {$ref: "#/components/schemas/Counts"}
        byEffect: {$ref: "#/components/schemas/Counts"}

    Values:
      type: array
      items:
        type: object
        required: [currency, held, blocked, stopped]
        properties:
          currency: {type: string}
          admitted: {type: string}
          held: {type: string}
          blocked: {type: string}
          narrowed: {type: string, description: "What narrowing took off."}
          stopped: {type: string, description: "The sum of `held`, `blocked` and `narrowed`."}
          oversized: {type: string, description: "In shadow, the whole of what would have been narrowed."}

    Commonest:
      type: array
      items:
        type: object
        required: [name, count]
        properties:
          name: {type: string}
          count: {type: integer}
          reason: {type: string, description: "A reason code's sentence."}

    Overview:
      type: object
      required: [time, entries, generated, policy, mode, window, from, bucketSeconds, buckets, totals,
                 value, shadow, reviews, budgets, holds]
      properties:
        time: {$ref: "#/components/schemas/Time"}
        entries: {type: integer}
        generated: {type: boolean, description: "The demo made this ledger's traffic up."}
        policy: {type: string}
        mode: {$ref: "entry.schema.json#/properties/mode"}
        window: {enum: [24h, 7d, 30d]}
        from: {$ref: "#/components/schemas/Time"}
        bucketSeconds: {type: integer}
        buckets: {type: array, items: {$ref: "#/components/schemas/Bucket"}}
        totals: {$ref: "#/components/schemas/Bucket"}
        value: {$ref: "#/components/schemas/Values"}
        shadow:
          type: object
          required: [count, byDecision, value, tools, reasons]
          properties:
            count: {type: integer}
            byDecision: {$ref: "#/components/schemas/Counts"}
            value: {$ref: "#/components/schemas/Values"}
            tools: {$ref: "#/components/schemas/Commonest"}
            reasons: {$ref: "#/components/schemas/Commonest"}
        reviews:
          type: object
          description: Of those opened in the window, but `waiting`, `sampled` and `oldest` are of all that wait now.
          required: [opened, approved, rejected, expired, waiting, sampled, waits]
          properties:
            opened: {type: integer}
            approved: {type: integer}
            rejected: {type: integer}
            expired: {type: integer}
            waiting: {type: integer}
            sampled: {type: integer}
            oldest: {$ref: "#/components/schemas/Time"}
            meanWaitSeconds: {type: integer}
            waits:
              type: array
              items:
                type: object
                required: [count]
                properties:
                  upToSeconds: {type: integer}
                  count: {type: integer}
        incomplete: {const: true, description: "Some tools, currencies or amounts did not fit the rollups."}
        budgets: {type: array, items: {$ref: "#/components/schemas/Budget"}}
        holds: {type: array, items: {$ref: "#/components/schemas/Hold"}}

    Prospect:
      type: object
      required: [effect, reasonCodes]
      properties:
        effect: {$ref: "entry.schema.json#/properties/effect"}
        reasonCodes: {$ref: "#/components/schemas/Texts"}
        amount: {type: string, description: "What would be granted."}
        action: {type: object, description: "What would run, if that differs from the proposal."}

    Inbox:
      type: object
      required: [time, version]
      properties:
        time: {$ref: "#/components/schemas/Time"}
        version: {type: string}
        unchanged: {const: true, description: "Then nothing below is given."}
        total: {type: integer}
        sampled: {type: integer, description: "How many of the total are samples."}
        reviews: {type: array, items: {$ref: "#/components/schemas/Review"}}
        next: {type: string}

    Found:
      type: object
      required: [entries]
      properties:
        entries:
          type: array
          items:
            type: object
            required: [id, entry]
            properties:
              id: {type: string}
              entry: {$ref: "entry.schema.json"}
              note: {type: string}
              about:
                type: object
                description: The entry's subject.
                required: [id]
                properties:
                  id: {type: string}
                  actor: {type: string}
                  tool: {type: string}
                  amount: {type: string}
                  currency: {type: string}
        next: {type: integer, description: "The `from` of the next page. Absent on the last."}
        searchedBackTo: {$ref: "#/components/schemas/Time"}

    Story:
      type: object
      required: [id, proof, steps, reviews]
      properties:
        id: {type: string}
        proof: {type: string}
        steps:
          type: array
          description: Oldest first.
          items:
            type: object
            required: [id, entry, payload]
            properties:
              id: {type: string}
              entry: {$ref: "entry.schema.json"}
              payload: {$ref: "#/components/schemas/Explanation/properties/payload"}
              policy: {$ref: "#/components/schemas/Explanation/properties/policy"}
              permit: {$ref: "#/components/schemas/Permit"}
              findings: {type: array, items: {$ref: "#/components/schemas/CheckFinding"}}
              shadow: {$ref: "#/components/schemas/Explanation/properties/shadow"}
        truncated: {const: true}
        reviews: {type: array, items: {$ref: "#/components/schemas/Review"}}

    PastPolicy:
      type: object
      required: [id, time, role, digest, active]
      properties:
        id: {type: string}
        time: {$ref: "#/components/schemas/Time"}
        role: {$ref: "entry.schema.json#/properties/role"}
        by: {type: string}
        digest: {type: string}
        active: {type: boolean}
        name: {type: string, description: "This and the rest are not in the list."}
        candidate: {const: true, description: "It is a rollout's candidate."}
        text: {type: string}
        files: {$ref: "#/components/schemas/Files"}

    Policies:
      type: object
      required: [policies]
      properties:
        policies: {type: array, items: {$ref: "#/components/schemas/PastPolicy"}}
        next: {type: integer}

    ExportLine:
      oneOf:
        - type: object
          required: [entry, payload]
          properties:
            entry: {type: string}
            payload: {type: [string, "null"], description: "Null once it is erased."}
        - type: object
          required: [checkpoint]
          properties:
            checkpoint: {type: string}

    VerificationRequest:
      type: object
      additionalProperties: false
      properties:
        checkpoint: {type: string, description: "A note, proof or warrant that the ledger must extend."}

    Verification:
      oneOf:
        - type: object
          required: [ok, origin, entries, erased]
          properties:
            ok: {const: true}
            origin: {type: string}
            entries: {type: integer}
            erased: {type: integer}
            extends: {type: integer, description: "The size of the saved checkpoint."}
        - type: object
          required: [ok, problem]
          properties:
            ok: {const: false}
            problem: {type: string}
            index: {type: integer, description: "The first bad entry."}

    AuditFinding:
      type: object
      required: [id, finding, detail]
      properties:
        id: {type: string}
        finding: {type: string}
        detail: {type: string}
        receipt: {type: string, description: "The id of a recorded receipt."}
        position: {type: integer, description: "An outside receipt's place in the request, from 1."}

    PacketRequest:
      description: Either `ids`, or the filters of a listing of entries.
      type: object
      additionalProperties: false
      properties:
        ids: {type: array, minItems: 1, maxItems: 1000, items: {type: string}}
        kind: {$ref: "entry.schema.json#/properties/kind"}
        decision: {$ref: "entry.schema.json#/properties/decision"}
        actor: {type: string}
        tool: {type: string}
        since: {type: string}
        until: {type: string}
        payloads: {type: boolean, default: false, description: "Include arguments and notes."}

    PacketLine:
      oneOf:
        - type: object
          required: [packet, time, request, checkpoint]
          properties:
            packet: {const: warrant-packet/1}
            time: {$ref: "#/components/schemas/Time"}
            request: {$ref: "#/components/schemas/PacketRequest"}
            checkpoint: {type: string}
            handovers: {$ref: "#/components/schemas/Texts"}
        - type: object
          required: [entry, proof]
          properties:
            entry: {type: string}
            payload: {type: string}
            proof: {$ref: "#/components/schemas/Texts"}
        - type: object
          required: [summary]
          properties:
            summary:
              type: object
              required: [entries, payloads, kinds, effects, granted]
              properties:
                entries: {type: integer}
                payloads: {type: integer}
                first: {$ref: "#/components/schemas/Time"}
                last: {$ref: "#/components/schemas/Time"}
                kinds: {type: object, additionalProperties: {type: integer}}
                effects: {type: object, additionalProperties: {type: integer}}
                granted: {type: object, additionalProperties: {type: string}}
        - type: object
          required: [seal]
          properties:
            seal: {type: string}

    ReplayLine:
      oneOf:
        - $ref: "#/components/schemas/AuditFinding"
        - type: object
          required: [ok, decisions, matched, erased, diverged]
          properties:
            ok: {type: boolean}
            decisions: {type: integer}
            matched: {type: integer}
            erased: {type: integer}
            diverged: {type: integer}
            withheld: {type: integer}

    CorrelationRequest:
      type: object
      additionalProperties: false
      properties:
        receipts: {type: array, items: {$ref: "#/components/schemas/OutsideReceipt"}}
        grace: {type: string, description: "Grants this recent, such as 10m, need no receipt."}

    OutsideReceipt:
      type: object
      required: [id, status]
      properties:
        id: {type: string}
        status: {$ref: "receipt.schema.json#/properties/status"}
        action: {$ref: "proposal.schema.json"}
        time: {$ref: "#/components/schemas/Time"}
      additionalProperties: true

    CorrelationLine:
      oneOf:
        - $ref: "#/components/schemas/AuditFinding"
        - type: object
          required: [ok, decisions, receipts, findings]
          properties:
            ok: {type: boolean}
            decisions: {type: integer}
            receipts: {type: integer}
            findings: {type: integer}

    PolicySource:
      type: object
      oneOf: [{required: [text]}, {required: [bundle]}]
      additionalProperties: false
      properties:
        bundle: {$ref: "#/components/schemas/Bundle"}
        note: {type: string}
        text: {type: string, description: "The policy's YAML."}
        name: {type: string, default: warrant.yaml}
        files: {$ref: "#/components/schemas/Files"}

    BundleRequest:
      type: object
      additionalProperties: false
      properties:
        validFor: {type: string, default: 24h, description: "At most 30d."}

    Bundle:
      type: object
      required: [format, signer, issued, expires, name, text, note, proof]
      additionalProperties: false
      properties:
        format: {const: warrant-bundle/1}
        signer: {type: string, description: "A verifier key."}
        issued: {$ref: "#/components/schemas/Time"}
        expires: {$ref: "#/components/schemas/Time"}
        name: {type: string}
        text: {type: string}
        files: {$ref: "#/components/schemas/Files"}
        note: {type: string, description: "A signed note that the policy was active at `issued`."}
        proof: {type: string, description: "Of the entry that made it active."}

    VerifierKeys:
      type: object
      required: [keys, next]
      properties:
        keys:
          type: array
          items:
            type: object
            required: [id, time, number, key]
            properties:
              id: {type: string}
              time: {$ref: "#/components/schemas/Time"}
              number: {type: integer}
              key: {type: string}
              overlapEnds: {$ref: "#/components/schemas/Time"}
              lastSize: {type: integer, description: "If it is retired: the largest tree that it may sign."}
        next: {type: string}
        handovers: {$ref: "#/components/schemas/Texts"}

    SigningRotation:
      type: object
      required: [id, time, number, key, handover]
      properties:
        id: {type: string}
        time: {$ref: "#/components/schemas/Time"}
        number: {type: integer}
        key: {type: string}
        handover: {type: string}
        overlapEnds: {$ref: "#/components/schemas/Time"}
        replayed: {const: true}

    Consistency:
      type: object
      required: [checkpoint]
      properties:
        checkpoint: {type: string}
        proof: {type: array, items: {type: string}, description: "RFC 9162, section 2.1.4, in base64."}
        handovers: {$ref: "#/components/schemas/Texts"}

    SignersRequest:
      type: object
      required: [signers]
      additionalProperties: false
      properties:
        signers: {type: array, maxItems: 16, items: {type: string}}
        note: {type: string}

    Signers:
      type: object
      required: [signers]
      properties:
        signers: {$ref: "#/components/schemas/Texts"}
        id: {type: string}
        time: {$ref: "#/components/schemas/Time"}
        replayed: {const: true}

    RolloutAdvance:
      type: object
      required: [digest]
      additionalProperties: false
      properties:
        digest: {type: string, minLength: 16, description: "The candidate's, or its start."}
        actors:
          description: Patterns to add. Without it, the candidate becomes the active policy.
          type: array
          minItems: 1
          items: {type: string}
        after: {type: string, description: "Refuse unless this is the rollout's `step`."}
        note: {type: string}

    RolloutBack:
      type: object
      additionalProperties: false
      properties:
        digest: {type: string, minLength: 16, description: "The candidate's, or its start."}
        after: {type: string, description: "Refuse unless this is the rollout's `step`."}
        note: {type: string}

    RolloutStep:
      type: object
      required: [id, time, digest, stage, candidate, actors]
      properties:
        id: {type: string}
        time: {$ref: "#/components/schemas/Time"}
        digest: {type: string, description: "The candidate's."}
        signer: {type: string}
        stage: {$ref: "entry.schema.json#/properties/stage"}
        candidate: {type: string}
        actors: {$ref: "#/components/schemas/Texts"}
        tools: {type: integer}
        warnings: {$ref: "#/components/schemas/Texts"}
        replayed: {const: true}

    Rollout:
      type: object
      required: [stage, active]
      properties:
        stage: {$ref: "entry.schema.json#/properties/stage"}
        active: {type: string, description: "The active policy's id."}
        replaces: {type: string, description: "The policy that was active at the start."}
        step: {type: string, description: "The latest step's id."}
        actors: {$ref: "#/components/schemas/Texts"}
        candidate:
          type: object
          required: [id, time, digest]
          properties:
            id: {type: string}
            time: {$ref: "#/components/schemas/Time"}
            digest: {type: string}
            signer: {type: string}
            by: {type: string}
            name: {type: string}
            text: {type: string}
            files: {$ref: "#/components/schemas/Files"}
        comparisons:
          type: object
          required: [agree, stricter, looser, skipped, failed]
          additionalProperties:
            type: object
            required: [count, examples]
            properties:
              count: {type: integer}
              examples: {$ref: "#/components/schemas/Texts"}
        autonomy:
          description: The candidate's ladders.
          type: object
          additionalProperties: {$ref: "#/components/schemas/Ladder"}
        problem: {type: string, description: "Why the candidate does not load."}

    AppliedPolicy:
      type: object
      required: [id, time, digest, tools, warnings]
      properties:
        signer: {type: string, description: "Of its bundle."}
        endedRollout: {type: string, description: "The candidate that was running."}
        id: {type: string}
        time: {$ref: "#/components/schemas/Time"}
        digest: {type: string}
        tools: {type: integer}
        warnings: {$ref: "#/components/schemas/Texts"}
        files: {$ref: "#/components/schemas/Files"}
        replayed: {const: true}

    ActivePolicy:
      type: object
      required: [id, time, digest, name, text]
      properties:
        id: {type: string}
        time: {$ref: "#/components/schemas/Time"}
        digest: {type: string}
        name: {type: string}
        text: {type: string}
        files: {$ref: "#/components/schemas/Files"}

    Moment: {type: string, description: "How long ago, as in 7d; a date; or an RFC 3339 time."}
    CountsByName: {type: object, additionalProperties: {type: integer}}

    BacktestRequest:
      description: A policy's source or a bundle, as for policy-apply.
      type: object
      additionalProperties: false
      properties:
        bundle: {type: object}
        text: {type: string, description: "The candidate's YAML."}
        name: {type: string, default: warrant.yaml}
        files: {$ref: "#/components/schemas/Files"}
        since: {$ref: "#/components/schemas/Moment"}
        assumeApproved: {type: boolean, description: "Approve and run what is newly held."}

    Backtest:
      description: Each decision is unchanged, has other reasons, is stricter, looser, a repeat or undecided.
      type: object
      required: [digest, entries, decisions, unchanged, otherReasons, stricter, looser, repeats,
                 undecided, assumed, before, after, warnings]
      properties:
        digest: {type: string, description: "The candidate's."}
        entries: {type: integer, description: "The size of the ledger that was read."}
        decisions: {type: integer}
        from: {$ref: "#/components/schemas/Time"}
        to: {$ref: "#/components/schemas/Time"}
        unchanged: {type: integer}
        otherReasons: {type: integer}
        stricter: {$ref: "#/components/schemas/BacktestChanges"}
        looser: {$ref: "#/components/schemas/BacktestChanges"}
        repeats: {type: integer, description: "Of held actions that the candidate does not hold."}
        untested: {type: integer, description: "Redacted ones that another policy decided, so they may be looser."}
        undecided:
          type: object
          required: [erased, redacted, examples]
          properties:
            erased: {type: integer}
            redacted: {type: integer}
            examples: {$ref: "#/components/schemas/Texts"}
        assumed:
          type: object
          required: [unreviewed, approved, unusedVerdicts]
          properties:
            unreviewed: {type: integer, description: "Newly held actions that nobody reviewed."}
            approved: {type: boolean, description: "Whether those were taken as approved."}
            unusedVerdicts: {type: integer}
        before: {$ref: "#/components/schemas/BacktestSide"}
        after: {$ref: "#/components/schemas/BacktestSide"}
        warnings: {$ref: "#/components/schemas/Texts"}

    BacktestChanges:
      type: object
      required: [count, verdictOnly, mistakes, value, byEffect, byTool, byReason, examples]
      properties:
        count: {type: integer}
        verdictOnly: {type: integer, description: "The mode gives both verdicts the same effect."}
        mistakes: {type: integer, description: "A person rejected or reversed the action."}
        value: {type: object, additionalProperties: {type: string}, description: "By currency."}
        byEffect: {$ref: "#/components/schemas/CountsByName"}
        byTool: {$ref: "#/components/schemas/CountsByName"}
        byReason: {$ref: "#/components/schemas/CountsByName"}
        examples:
          type: array
          maxItems: 20
          items:
            type: object
            required: [id, actor, tool, before, after]
            properties:
              id: {type: string}
              actor: {type: string}
              tool: {type: string}
              amount: {type: string}
              currency: {type: string}
              before: {$ref: "#/components/schemas/BacktestAnswer"}
              after: {$ref: "#/components/schemas/BacktestAnswer"}

    BacktestAnswer:
      type: object
      required: [effect, decision, reasonCodes]
      properties:
        effect: {type: string}
        decision: {type: string}
        reasonCodes: {$ref: "#/components/schemas/Texts"}
        grantedAmount: {type: string}
        approvals: {type: integer}

    BacktestSide:
      type: object
      required: [effects, reviews, approvalsNeeded, samples, autonomy]
      properties:
        effects: {$ref: "#/components/schemas/CountsByName"}
        reviews: {type: integer}
        approvalsNeeded: {type: integer}
        samples: {type: integer}
        autonomy: {type: object, additionalProperties: {$ref: "#/components/schemas/Ladder"}}

    Advice:
      type: object
      required: [id, kind, subject, status, summary, evidence, caveats, notes]
      properties:
        id: {type: string, description: "It changes with the substance, and not with the evidence."}
        kind:
          enum: [unlisted-tool, limit, loose-limit, budget, unused-tool, unused-member, unused-key,
                 new-tool, shifted-amounts, always-approved, idle-rule]
        subject: {type: string, description: "The tool, group, key or rule."}
        status: {enum: [open, accepted, dismissed]}
        severity: {enum: [watch, debt], description: "Of a finding of drift."}
        summary: {type: string}
        evidence: {$ref: "#/components/schemas/AdviceEvidence"}
        caveats: {$ref: "#/components/schemas/Texts", description: "Why the evidence is too little."}
        notes: {$ref: "#/components/schemas/Texts"}
        yaml: {type: string, description: "What to add to the policy."}

    AdviceEvidence:
      type: object
      required: [samples, examples]
      properties:
        samples: {type: integer}
        from: {$ref: "#/components/schemas/Time"}
        to: {$ref: "#/components/schemas/Time"}
        topActor: {type: string}
        topActorPercent: {type: integer}
        examples: {$ref: "#/components/schemas/Texts"}
        granted: {type: integer}
        leftOut: {type: integer, description: "Proposals that may not teach a limit."}
        amounts: {type: object, additionalProperties: {$ref: "#/components/schemas/Spread"}}
        days: {type: object, additionalProperties: {$ref: "#/components/schemas/Spread"}}
        shift:
          type: object
          properties:
            currency: {type: string}
            distance: {type: number, description: "Kolmogorov-Smirnov; negative if amounts fell."}
            earlier: {$ref: "#/components/schemas/Spread"}
            recent: {$ref: "#/components/schemas/Spread"}

    Spread:
      description: Each figure is rounded up to two significant digits.
      type: object
      required: [samples, p50, p95]
      properties:
        samples: {type: integer}
        p50: {type: string}
        p95: {type: string}
        p99: {type: string}
        max: {type: string}
        usual: {type: string, description: "The largest that is no outlier."}
        outliers: {type: integer}

    Suggestions:
      type: object
      required: [policy, decisions, overflow, suggestions]
      properties:
        policy: {type: string}
        decisions: {type: integer}
        overflow: {type: integer, description: "Decisions on unlisted tools past the first 1,000."}
        suggestions: {type: array, items: {$ref: "#/components/schemas/Advice"}}

    SuggestionNote:
      type: object
      additionalProperties: false
      properties:
        note: {type: string}
        summary: {type: string, description: "What the person was shown."}

    SuggestionVerdict:
      type: object
      required: [id, entry, status]
      properties:
        id: {type: string}
        entry: {type: string}
        status: {enum: [accepted, dismissed]}
        replayed: {const: true}

    Candidate:
      type: object
      required: [name, text, applied, manual, lapsed, commentsKept, warnings]
      properties:
        name: {type: string}
        text: {type: string}
        files: {$ref: "#/components/schemas/Files"}
        applied: {$ref: "#/components/schemas/Texts"}
        manual: {$ref: "#/components/schemas/Texts", description: "Accepted, with no YAML."}
        lapsed: {$ref: "#/components/schemas/Texts", description: "Accepted, and no longer suggested."}
        commentsKept: {type: boolean}
        warnings: {$ref: "#/components/schemas/Texts"}

    Questions:
      type: object
      required: [decisions, undecided, raised, measured, questions]
      properties:
        decisions: {type: integer}
        undecided: {type: integer}
        raised: {type: integer}
        measured: {type: integer}
        questions:
          type: array
          items:
            type: object
            required: [id, kind, tool, question, changes, stricter, looser, example, ifYes, ifNo]
            properties:
              id: {type: string}
              kind: {enum: [listing, risk, mode, evidence, limit, budget]}
              tool: {type: string}
              question: {type: string}
              changes: {type: integer}
              stricter: {type: integer}
              looser: {type: integer}
              example: {type: string}
              ifYes: {type: string, description: "The YAML that was measured."}
              suggestion: {type: string}
              ifNo: {type: string}

    Drift:
      type: object
      required: [status, recent, compared, policy, decisions, overflow, findings]
      properties:
        status: {enum: [clean, watch, debt]}
        recent: {$ref: "#/components/schemas/Time"}
        compared: {type: boolean, description: "There was traffic before and after `recent`."}
        policy: {type: string}
        decisions: {type: integer}
        overflow: {type: integer}
        findings: {type: array, items: {$ref: "#/components/schemas/Advice"}}

    KeyRequest:
      type: object
      required: [name, role]
      additionalProperties: false
      properties:
        name: {type: string}
        role: {$ref: "#/components/schemas/Role"}
        actor: {type: string, description: "A pattern. By default an agent's own name, else *."}
        expires: {$ref: "#/components/schemas/KeyExpiry"}
        rate: {$ref: "#/components/schemas/KeyRate"}

    Key:
      type: object
      required: [id, name, role, actor, time]
      properties:
        id: {type: string}
        name: {type: string}
        role: {$ref: "#/components/schemas/Role"}
        actor: {type: string}
        time: {$ref: "#/components/schemas/Time"}
        rate: {type: string}
        expiresAt: {$ref: "#/components/schemas/Time"}
        rotatedAt: {$ref: "#/components/schemas/Time"}
        overlapEnds: {$ref: "#/components/schemas/Time"}
        expired: {const: true}

    KeyExpiry:
      description: A duration such as 90d, a date, an RFC 3339 time, or never.
      type: [string, "null"]

    KeyRate:
      description: Requests on each server, such as 600/m or 50/10s, or none.
      type: [string, "null"]

    MonthlyUsage:
      type: object
      required: [tenant, suspended, months]
      properties:
        tenant: {type: string}
        suspended: {type: boolean}
        months:
          type: array
          items:
            type: object
            required: [id, tenant, month, decisions, cap, overage, closed]
            properties:
              id: {type: string}
              tenant: {type: string}
              month: {type: string}
              decisions: {type: integer}
              admitted: {type: integer}
              narrowed: {type: integer}
              held: {type: integer}
              blocked: {type: integer}
              cap: {enum: [none, hard, soft]}
              quota: {type: integer}
              remaining: {type: integer}
              overage: {type: integer}
              firstIndex: {type: integer}
              lastIndex: {type: integer}
              closed: {type: boolean}

    KeyUsage:
      type: object
      required: [tenant, keys]
      properties:
        tenant: {type: string}
        keys:
          type: array
          items:
            type: object
            required: [id, tenant, month, decisions]
            properties:
              id: {type: string}
              tenant: {type: string}
              month: {type: string}
              key: {description: Absent for the operator., type: string}
              decisions: {type: integer}
              admitted: {type: integer}
              narrowed: {type: integer}
              held: {type: integer}
              blocked: {type: integer}

    NewKey:
      type: object
      required: [id, name, role, actor, time, key, warnings]
      properties:
        id: {type: string}
        name: {type: string}
        role: {$ref: "#/components/schemas/Role"}
        actor: {type: string}
        time: {$ref: "#/components/schemas/Time"}
        rate: {type: string}
        expiresAt: {$ref: "#/components/schemas/Time"}
        rotatedAt: {$ref: "#/components/schemas/Time"}
        overlapEnds: {$ref: "#/components/schemas/Time"}
        key: {type: string}
        warnings: {$ref: "#/components/schemas/Texts"}
        replayed: {const: true}

    Keys:
      type: object
      required: [keys]
      properties:
        keys: {type: array, items: {$ref: "#/components/schemas/Key"}}

    Revoked:
      type: object
      required: [id, name, revoked]
      properties:
        id: {type: string}
        name: {type: string}
        revoked: {const: true}
        replayed: {const: true}
