openapi: 3.1.0
info:
  title: Residua
  description: Predicts protein interactions and tumour types by sparse representation. For research, not diagnosis.
  version: 0.1.0
servers:
- url: .
  description: The server that this file came from
paths:
  /health/live:
    get:
      tags:
      - operations
      summary: Whether the server is running
      operationId: live
      responses:
        '200':
          description: It is
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
  /health/ready:
    get:
      tags:
      - operations
      summary: Whether the server wants more requests
      operationId: ready
      responses:
        '200':
          description: It does
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
        '503':
          description: It is stopping
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
  /metrics:
    get:
      tags:
      - operations
      summary: Prometheus metrics
      operationId: metrics
      responses:
        '200':
          description: OpenMetrics text
          content:
            application/openmetrics-text:
              schema:
                type: string
        '400':
          description: The request is malformed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The server has a key, and the request does not
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The origin or the host is not listed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: 'The queue is full: try again after `Retry-After` seconds'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '504':
          description: The deadline passed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - {}
      - key: []
  /v1/features:
    post:
      tags:
      - predictions
      summary: Describe proteins as numbers
      operationId: features
      parameters:
      - name: encoder
        in: query
        description: '`wavelet` (the default), `esm2-8m` or `esm2-35m`.'
        required: false
        schema:
          type: string
      - name: skip_invalid
        in: query
        description: Answer for the usable proteins, and list the others in `skipped`.
        required: false
        schema:
          type: boolean
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/FeatureRequest'
            example:
              proteins:
                fragment: MLSRDQCGACAMLYFMDMSPVMFKIAATKMRLEFI
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/FeatureForm'
          text/plain:
            schema:
              type: string
            example: |
              >fragment
              MLSRDQCGACAMLYFMDMSPVMFKIAATKMRLEFI
        required: true
      responses:
        '200':
          description: A descriptor for each protein
          headers:
            residua-skipped:
              schema:
                type: string
              description: 'With a table: how many records were skipped'
            residua-warnings:
              schema:
                type: string
              description: 'With a table: its warnings and skipped records, as a JSON array'
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/FeatureAnswer'
            text/tab-separated-values:
              schema:
                type: string
        '400':
          description: The request is malformed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The server has a key, and the request does not
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The origin or the host is not listed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '408':
          description: The body stopped arriving
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: The encoder is not loaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: The request is past a limit
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: The request is well formed, but cannot be used
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: 'The queue is full: try again after `Retry-After` seconds'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '504':
          description: The deadline passed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - {}
      - key: []
  /v1/models:
    get:
      tags:
      - models
      summary: List the models
      operationId: list_models
      responses:
        '200':
          description: Every model's card
          headers:
            residua-skipped:
              schema:
                type: string
              description: 'With a table: how many records were skipped'
            residua-warnings:
              schema:
                type: string
              description: 'With a table: its warnings and skipped records, as a JSON array'
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ModelList'
            text/tab-separated-values:
              schema:
                type: string
        '400':
          description: The request is malformed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The server has a key, and the request does not
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The origin or the host is not listed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: 'The queue is full: try again after `Retry-After` seconds'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '504':
          description: The deadline passed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - {}
      - key: []
  /v1/models/{name}:
    get:
      tags:
      - models
      summary: 'A model''s card: its method, training data and measured accuracy'
      operationId: model_card
      parameters:
      - name: name
        in: path
        description: A model's name.
        required: true
        schema:
          type: string
        example: yeast
      responses:
        '200':
          description: The card
          headers:
            residua-skipped:
              schema:
                type: string
              description: 'With a table: how many records were skipped'
            residua-warnings:
              schema:
                type: string
              description: 'With a table: its warnings and skipped records, as a JSON array'
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ModelCard'
            text/tab-separated-values:
              schema:
                type: string
        '400':
          description: The request is malformed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The server has a key, and the request does not
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The origin or the host is not listed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: No model has this name
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: The model is of the other kind
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: 'The queue is full: try again after `Retry-After` seconds'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '504':
          description: The deadline passed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - {}
      - key: []
  /v1/models/{name}/example:
    get:
      tags:
      - models
      summary: A body for `predict` that works with this model
      operationId: model_example
      parameters:
      - name: name
        in: path
        description: A model's name.
        required: true
        schema:
          type: string
        example: yeast
      responses:
        '200':
          description: Pairs of the model's proteins, or synthetic profiles
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PredictRequest'
        '400':
          description: The request is malformed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The server has a key, and the request does not
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The origin or the host is not listed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: No model has this name
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: The model is of the other kind
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: 'The queue is full: try again after `Retry-After` seconds'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '504':
          description: The deadline passed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - {}
      - key: []
  /v1/models/{name}/genes:
    get:
      tags:
      - models
      summary: The gene identifiers that an expression model reads
      operationId: model_genes
      parameters:
      - name: name
        in: path
        description: A model's name.
        required: true
        schema:
          type: string
        example: leukemia
      responses:
        '200':
          description: The identifiers
          headers:
            residua-skipped:
              schema:
                type: string
              description: 'With a table: how many records were skipped'
            residua-warnings:
              schema:
                type: string
              description: 'With a table: its warnings and skipped records, as a JSON array'
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/GeneList'
            text/tab-separated-values:
              schema:
                type: string
        '400':
          description: The request is malformed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The server has a key, and the request does not
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The origin or the host is not listed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: No model has this name
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: The model is of the other kind
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: 'The queue is full: try again after `Retry-After` seconds'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '504':
          description: The deadline passed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - {}
      - key: []
  /v1/models/{name}/predict:
    post:
      tags:
      - predictions
      summary: Classify protein pairs or expression profiles
      operationId: predict
      parameters:
      - name: name
        in: path
        description: A model's name.
        required: true
        schema:
          type: string
        example: yeast
      - name: prior
        in: query
        description: The share of true pairs to assume, between 0 and 1. The default is on the model's card.
        required: false
        schema:
          type: number
          format: double
      - name: skip_invalid
        in: query
        description: Answer for the usable records, and list the others in `skipped`.
        required: false
        schema:
          type: boolean
      - name: genes_in
        in: query
        description: Which way round the matrix is, if the model's genes do not tell.
        required: false
        schema:
          $ref: '#/components/schemas/GenesIn'
      - name: id_column
        in: query
        description: The heading, or the number from 1, of the column that names the matrix's rows.
        required: false
        schema:
          type: string
      - name: decimal
        in: query
        description: The matrix's decimal mark, if its numbers do not tell.
        required: false
        schema:
          $ref: '#/components/schemas/Decimal'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PredictRequest'
            examples:
              identifiers:
                summary: Proteins that the yeast model has
                value:
                  pairs:
                  - a:
                      id: P16649
                    b:
                      id: P14922
              sequences:
                summary: Your own sequences
                value:
                  pairs:
                  - a: MGLESLECYFGDGSLGCHYYSVRQHMLTPISKLWMDVCTMHIETKSVYLLRGIKVASESRGVQVDCLLGFRGVSKL
                    b:
                      id: P14922
                    id: q1
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/PredictForm'
        required: true
      responses:
        '200':
          description: Labels and residuals, in the order given
          headers:
            residua-skipped:
              schema:
                type: string
              description: 'With a table: how many records were skipped'
            residua-warnings:
              schema:
                type: string
              description: 'With a table: its warnings and skipped records, as a JSON array'
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PredictAnswer'
            text/tab-separated-values:
              schema:
                type: string
        '400':
          description: The request is malformed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The server has a key, and the request does not
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The origin or the host is not listed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: No model has this name
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '408':
          description: The body stopped arriving
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: The encoder is not loaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: The request is past a limit
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: The request is well formed, but cannot be used
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: 'The queue is full: try again after `Retry-After` seconds'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '504':
          description: The deadline passed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - {}
      - key: []
  /v1/models/{name}/screen:
    post:
      tags:
      - predictions
      summary: Rank all pairs of some proteins, or baits against a set
      operationId: screen
      parameters:
      - name: name
        in: path
        description: A model's name.
        required: true
        schema:
          type: string
        example: yeast
      - name: top
        in: query
        description: How many hits to give; 1,000 by default.
        required: false
        schema:
          type: integer
          minimum: 0
      - name: per_bait
        in: query
        description: Give that many for each bait.
        required: false
        schema:
          type: boolean
      - name: prior
        in: query
        description: The share of true pairs to assume; 0.01 by default.
        required: false
        schema:
          type: number
          format: double
      - name: skip_training
        in: query
        description: Pass over the pairs that the model was trained on.
        required: false
        schema:
          type: boolean
      - name: skip_invalid
        in: query
        description: Screen the usable proteins, and list the others in `skipped`.
        required: false
        schema:
          type: boolean
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ScreenRequest'
            example:
              baits:
              - P16649
              top: 10
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/ScreenForm'
        required: true
      responses:
        '200':
          description: The best pairs, best first
          headers:
            residua-skipped:
              schema:
                type: string
              description: 'With a table: how many records were skipped'
            residua-warnings:
              schema:
                type: string
              description: 'With a table: its warnings and skipped records, as a JSON array'
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ScreenAnswer'
            text/tab-separated-values:
              schema:
                type: string
        '400':
          description: The request is malformed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '401':
          description: The server has a key, and the request does not
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '403':
          description: The origin or the host is not listed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '404':
          description: No model has this name
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '408':
          description: The body stopped arriving
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '409':
          description: The encoder is not loaded
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          description: The request is past a limit
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '422':
          description: The request is well formed, but cannot be used
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '429':
          description: 'The queue is full: try again after `Retry-After` seconds'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '504':
          description: The deadline passed
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - {}
      - key: []
  /v2:
    get:
      tags:
      - inference
      summary: The server's name, version and extensions
      operationId: server_metadata
      responses:
        '200':
          description: The server
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ServerMetadata'
        '400':
          description: The request is malformed
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InferenceError'
        '401':
          description: The server has a key, and the request does not
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InferenceError'
        '403':
          description: The origin or the host is not listed
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InferenceError'
        '429':
          description: 'The queue is full: try again after `Retry-After` seconds'
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InferenceError'
        '504':
          description: The deadline passed
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InferenceError'
      security:
      - {}
      - key: []
  /v2/health/live:
    get:
      tags:
      - inference
      summary: Whether the server is running
      operationId: server_live
      responses:
        '200':
          description: It is
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
  /v2/health/ready:
    get:
      tags:
      - inference
      summary: Whether the server wants more requests
      operationId: server_ready
      responses:
        '200':
          description: It does
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
        '503':
          description: It is stopping
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
  /v2/models/{name}:
    get:
      tags:
      - inference
      summary: A model's inputs and outputs
      operationId: model_metadata
      parameters:
      - name: name
        in: path
        description: A model's name.
        required: true
        schema:
          type: string
        example: yeast
      responses:
        '200':
          description: Its tensors
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ModelMetadata'
        '400':
          description: The request is malformed
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InferenceError'
        '401':
          description: The server has a key, and the request does not
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InferenceError'
        '403':
          description: The origin or the host is not listed
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InferenceError'
        '404':
          description: No model has this name
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InferenceError'
        '422':
          description: The model is of the other kind
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InferenceError'
        '429':
          description: 'The queue is full: try again after `Retry-After` seconds'
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InferenceError'
        '504':
          description: The deadline passed
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InferenceError'
      security:
      - {}
      - key: []
  /v2/models/{name}/infer:
    post:
      tags:
      - inference
      summary: Classify pairs (`a` and `b`) or profiles (`values`)
      operationId: infer
      parameters:
      - name: name
        in: path
        description: A model's name.
        required: true
        schema:
          type: string
        example: yeast
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/InferenceRequest'
            example:
              inputs:
              - data:
                - MLSRDQCGACAMLYFMDMSPVMFKIAATKMRLEFI
                datatype: BYTES
                name: a
                shape:
                - 1
              - data:
                - MCDAECPYQKLSMCCVPYRYIPNGCWLAWPLCLAP
                datatype: BYTES
                name: b
                shape:
                - 1
        required: true
      responses:
        '200':
          description: The outputs; any binary ones follow the JSON
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InferenceResponse'
            application/octet-stream: {}
        '400':
          description: The request is malformed
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InferenceError'
        '401':
          description: The server has a key, and the request does not
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InferenceError'
        '403':
          description: The origin or the host is not listed
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InferenceError'
        '404':
          description: No model has this name
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InferenceError'
        '408':
          description: The body stopped arriving
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InferenceError'
        '409':
          description: The encoder is not loaded
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InferenceError'
        '413':
          description: The request is past a limit
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InferenceError'
        '422':
          description: The request is well formed, but cannot be used
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InferenceError'
        '429':
          description: 'The queue is full: try again after `Retry-After` seconds'
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InferenceError'
        '504':
          description: The deadline passed
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InferenceError'
      security:
      - {}
      - key: []
  /v2/models/{name}/ready:
    get:
      tags:
      - inference
      summary: Whether a model can answer
      operationId: model_ready
      parameters:
      - name: name
        in: path
        description: A model's name.
        required: true
        schema:
          type: string
        example: yeast
      responses:
        '200':
          description: It can
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ModelReadiness'
        '400':
          description: The request is malformed
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InferenceError'
        '401':
          description: The server has a key, and the request does not
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InferenceError'
        '403':
          description: The origin or the host is not listed
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InferenceError'
        '404':
          description: No model has this name
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InferenceError'
        '409':
          description: Its encoder is not loaded
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InferenceError'
        '422':
          description: The model is of the other kind
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InferenceError'
        '429':
          description: 'The queue is full: try again after `Retry-After` seconds'
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InferenceError'
        '504':
          description: The deadline passed
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InferenceError'
      security:
      - {}
      - key: []
components:
  schemas:
    Assay:
      type: object
      description: How a model's profiles were measured, as far as its trainer said.
      properties:
        platform:
          type:
          - string
          - 'null'
          description: The array or the sequencing method.
        identifiers:
          type:
          - string
          - 'null'
          description: The kind of identifier that names its genes.
        units:
          type:
          - string
          - 'null'
          description: The units of the training values.
    BinarySize:
      type: object
      description: Where a binary tensor is.
      required:
      - binary_data_size
      properties:
        binary_data_size:
          type: integer
          description: Its length in the bytes after the JSON.
          minimum: 0
    ByClass:
      type: object
      description: A number for each class.
      required:
      - interacting
      - non_interacting
      properties:
        interacting:
          type: number
          format: double
          description: For interacting pairs.
        non_interacting:
          type: number
          format: double
          description: For the others.
    Card:
      oneOf:
      - allOf:
        - $ref: '#/components/schemas/InteractionCard'
          description: A model for protein pairs.
        - type: object
          required:
          - kind
          properties:
            kind:
              type: string
              enum:
              - interaction
        description: A model for protein pairs.
      - allOf:
        - $ref: '#/components/schemas/ExpressionCard'
          description: A model for expression profiles.
        - type: object
          required:
          - kind
          properties:
            kind:
              type: string
              enum:
              - expression
        description: A model for expression profiles.
      description: A model's method, parameters, training data and measured accuracy.
    Decimal:
      type: string
      description: The mark between a number's whole part and its fraction.
      enum:
      - point
      - comma
    EncoderIdentity:
      type: object
      description: What a model records of its encoder, so that it is never fed another's numbers.
      required:
      - name
      - width
      properties:
        name:
          type: string
          description: '`wavelet`, or a language model''s name.'
        width:
          type: integer
          description: The numbers that `features` gives for a protein.
          minimum: 0
        weights_digest:
          type:
          - string
          - 'null'
          description: The digest of a language model's weights.
    ExpressionAccuracy:
      type: object
      description: A model's results on training samples that were held out, fold by fold.
      required:
      - folds
      - samples
      - accuracy
      - sensitivity
      - majority_baseline
      - unlike_training
      properties:
        folds:
          type: integer
          description: The number of folds.
          minimum: 0
        samples:
          type: integer
          description: How many samples were held out.
          minimum: 0
        accuracy:
          type: number
          format: double
          description: The share whose closest class was their own.
        sensitivity:
          type: object
          description: The same share within each class.
          additionalProperties:
            type:
            - number
            - 'null'
            format: double
          propertyNames:
            type: string
        majority_baseline:
          type: number
          format: double
          description: The accuracy of always naming the largest class.
        unlike_training:
          type: number
          format: double
          description: The share that were past the misfit limit or the baseline limit.
    ExpressionCard:
      allOf:
      - $ref: '#/components/schemas/Overview'
        description: What every card has.
      - $ref: '#/components/schemas/Assay'
        description: What its profiles were measured with.
      - type: object
        required:
        - genes
        - parameters
        - training
        - accuracy
        properties:
          genes:
            type: integer
            description: How many genes it reads.
            minimum: 0
          parameters:
            $ref: '#/components/schemas/ExpressionOptions'
            description: The settings that it was trained with.
          training:
            $ref: '#/components/schemas/ExpressionTraining'
            description: What it was trained on.
          accuracy:
            $ref: '#/components/schemas/ExpressionAccuracy'
            description: Its results in cross-validation.
      description: The card of a model for expression profiles.
    ExpressionMethod:
      type: string
      description: Which atoms a profile is rebuilt from, and how its residuals are compared.
      enum:
      - mrsrc
      - msrc
      - src
    ExpressionOptions:
      type: object
      description: The settings of a model.
      required:
      - preset
      - method
      - metagenes
      - reweighting_offset
      properties:
        preset:
          $ref: '#/components/schemas/Preset'
          description: Whether values are ranked (`default`) or used as they are (`paper`).
        method:
          $ref: '#/components/schemas/ExpressionMethod'
          description: The classifier.
        metagenes:
          type: integer
          description: The most metagenes that a class has.
          minimum: 0
        select_genes:
          type:
          - integer
          - 'null'
          description: How many genes ReliefF keeps, if it runs.
          minimum: 0
        reweighting_offset:
          type: number
          format: double
          description: The `e` in MRSRC's weights `1 / (|coefficient| + e)`.
    ExpressionTraining:
      type: object
      description: What training read, used and left out.
      required:
      - samples_read
      - samples
      - class_sizes
      - genes_read
      - incomplete_genes
      - filled_values
      - centred_per_gene
      - seed
      properties:
        samples_read:
          type: integer
          description: Samples in the matrix.
          minimum: 0
        samples:
          type: integer
          description: 'Samples that were used: those with a label, in a class that was kept.'
          minimum: 0
        class_sizes:
          type: object
          description: How many of those each class has.
          additionalProperties:
            type: integer
            minimum: 0
          propertyNames:
            type: string
        genes_read:
          type: integer
          description: Genes in the matrix, with any repeats.
          minimum: 0
        incomplete_genes:
          type: integer
          description: Genes that were left out for their missing values.
          minimum: 0
        filled_values:
          type: integer
          description: Missing values in the other genes, which took their gene's mean score.
          minimum: 0
        centred_per_gene:
          type: boolean
          description: Whether the values were centred per gene, or nearly so.
        seed:
          type: integer
          format: int64
          description: The seed for the folds.
          minimum: 0
    Fault:
      type: object
      description: One record that could not be used.
      required:
      - record
      - code
      - reason
      properties:
        record:
          type: string
          description: Which record, such as `pair "q7", protein b` or `line 12`.
        code:
          type: string
          description: A stable name for the cause.
        reason:
          type: string
          description: The cause and the remedy.
    FeatureAnswer:
      type: object
      description: Each protein's descriptor.
      required:
      - encoder
      - names
      - features
      - skipped
      - warnings
      properties:
        encoder:
          $ref: '#/components/schemas/EncoderIdentity'
          description: What made them.
        names:
          type: array
          items:
            type: string
          description: What each value is.
        features:
          type: array
          items:
            $ref: '#/components/schemas/Features'
          description: In the order given.
        skipped:
          type: array
          items:
            $ref: '#/components/schemas/Fault'
          description: The faulty records, with `skip_invalid`.
        warnings:
          type: array
          items:
            type: string
          description: What the user should know.
    FeatureForm:
      type: object
      description: A file to describe. Any query parameter can be a field too.
      required:
      - sequences
      properties:
        sequences:
          type: string
          format: binary
          description: FASTA.
    FeatureRequest:
      type: object
      description: Proteins to describe, as JSON.
      required:
      - proteins
      properties:
        proteins:
          type: object
          description: Sequences by identifier.
          additionalProperties:
            type: string
          propertyNames:
            type: string
        encoder:
          type:
          - string
          - 'null'
          description: '`wavelet` (the default), `esm2-8m` or `esm2-35m`.'
        skip_invalid:
          type:
          - boolean
          - 'null'
          description: Answer for the usable proteins, and list the others in `skipped`.
      additionalProperties: false
    Features:
      type: object
      description: One protein's descriptor.
      required:
      - id
      - values
      properties:
        id:
          type: string
          description: The protein's identifier.
        values:
          type: array
          items:
            type: number
            format: float
          description: Its numbers.
    GeneList:
      type: object
      description: The identifiers that a model reads.
      required:
      - genes
      - warnings
      properties:
        genes:
          type: array
          items:
            type: string
          description: In the order of the model's values.
        warnings:
          type: array
          items:
            type: string
          description: What the user should know.
    GenesIn:
      type: string
      description: Which way round a matrix is.
      enum:
      - rows
      - columns
    Health:
      type: object
      description: The state of the server.
      required:
      - live
      - ready
      properties:
        live:
          type: boolean
          description: Whether it is running.
        ready:
          type: boolean
          description: Whether it wants more requests.
    HeldOutAccuracy:
      type: object
      description: How a model did on held-out pairs with a given number of known proteins.
      required:
      - known_proteins
      - pairs
      properties:
        known_proteins:
          type: integer
          description: How many of each pair's proteins were in training.
          minimum: 0
        pairs:
          type: integer
          description: How many pairs were tested.
          minimum: 0
        accuracy:
          type:
          - number
          - 'null'
          format: double
          description: The accuracy with as many true pairs as false ones; null unless both were tested.
        auroc:
          type:
          - number
          - 'null'
          format: double
          description: The area under the ROC curve.
        degree_baseline_auroc:
          type:
          - number
          - 'null'
          format: double
          description: The same for a baseline that reads no sequence, and only counts each protein's partners.
    InferenceError:
      type: object
      description: Why a request failed, in the Open Inference Protocol's form.
      required:
      - error
      properties:
        error:
          type: string
          description: The record, the position, the cause and the remedy.
    InferenceRequest:
      type: object
      description: Tensors to classify.
      required:
      - inputs
      properties:
        id:
          type:
          - string
          - 'null'
          description: Any name, to be given back.
        parameters:
          oneOf:
          - $ref: '#/components/schemas/RequestParameters'
          - type: 'null'
        inputs:
          type: array
          items:
            $ref: '#/components/schemas/RequestInput'
        outputs:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/RequestOutput'
          description: The outputs to give; all of them by default.
    InferenceResponse:
      type: object
      description: The tensors that were asked for.
      required:
      - model_name
      - parameters
      - outputs
      - warnings
      properties:
        model_name:
          type: string
        id:
          type:
          - string
          - 'null'
          description: The request's, if it had one.
        parameters:
          $ref: '#/components/schemas/ResponseParameters'
        outputs:
          type: array
          items:
            $ref: '#/components/schemas/ResponseOutput'
        warnings:
          type: array
          items:
            type: string
          description: What the user should know.
    InteractionCard:
      allOf:
      - $ref: '#/components/schemas/Overview'
        description: What every card has.
      - type: object
        required:
        - encoder
        - prior
        - training
        - accuracy
        properties:
          encoder:
            $ref: '#/components/schemas/EncoderIdentity'
            description: How it describes proteins.
          prior:
            $ref: '#/components/schemas/Prior'
            description: The share of true pairs that its answers assume, unless told another.
          training:
            $ref: '#/components/schemas/InteractionTraining'
            description: What it was trained on.
          accuracy:
            type: array
            items:
              $ref: '#/components/schemas/HeldOutAccuracy'
            description: Its results in 5-fold cross-validation, for no, one and two known proteins.
      description: The card of a model for protein pairs.
    InteractionTraining:
      type: object
      description: What a model for protein pairs was trained on.
      required:
      - proteins
      - interacting
      - non_interacting
      - negatives
      - seed
      properties:
        proteins:
          type: integer
          description: Distinct sequences.
          minimum: 0
        interacting:
          type: integer
          description: Interacting pairs.
          minimum: 0
        non_interacting:
          type: integer
          description: Non-interacting pairs, given or drawn.
          minimum: 0
        negatives:
          $ref: '#/components/schemas/Negatives'
          description: Where those came from.
        seed:
          type: integer
          format: int64
          description: The seed for drawing them, and the folds.
          minimum: 0
    ModelCard:
      allOf:
      - $ref: '#/components/schemas/Card'
        description: Its method, training data and measured accuracy.
      - type: object
        required:
        - name
        - digest
        - available
        - warnings
        properties:
          name:
            type: string
            description: Its name.
          digest:
            type: string
            description: Its file's digest.
          available:
            type: boolean
            description: Whether it can answer.
          remedy:
            type:
            - string
            - 'null'
            description: If it cannot, why, and what to do.
          warnings:
            type: array
            items:
              type: string
            description: What the user should know.
      description: A model's name and card.
    ModelList:
      type: object
      description: Every model.
      required:
      - models
      - warnings
      properties:
        models:
          type: array
          items:
            $ref: '#/components/schemas/ModelCard'
          description: Their cards.
        warnings:
          type: array
          items:
            type: string
          description: What the user should know.
    ModelMetadata:
      type: object
      description: A model's tensors.
      required:
      - name
      - platform
      - inputs
      - outputs
      - parameters
      properties:
        name:
          type: string
        platform:
          type: string
        inputs:
          type: array
          items:
            $ref: '#/components/schemas/TensorMetadata'
        outputs:
          type: array
          items:
            $ref: '#/components/schemas/TensorMetadata'
        parameters:
          $ref: '#/components/schemas/ModelParameters'
    ModelParameters:
      type: object
      description: What the protocol has no field for.
      required:
      - classes
      - digest
      properties:
        classes:
          type: string
          description: The columns of `residuals` and `probabilities`, as a JSON array.
        digest:
          type: string
          description: The model file's digest.
    ModelReadiness:
      type: object
      description: A model that can answer.
      required:
      - name
      - ready
      properties:
        name:
          type: string
        ready:
          type: boolean
    ModelStamp:
      type: object
      description: Exactly which model answered.
      required:
      - name
      - digest
      properties:
        name:
          type: string
          description: Its name.
        digest:
          type: string
          description: Its file's digest.
    NamedProtein:
      type: object
      description: A protein by name.
      required:
      - id
      properties:
        id:
          type: string
          description: Its identifier in `proteins` or, failing that, in the model.
        sequence:
          type:
          - string
          - 'null'
          description: Its sequence, if it is in neither.
      additionalProperties: false
    Negatives:
      type: string
      description: Where the non-interacting pairs come from.
      enum:
      - given
      - random
    Overview:
      type: object
      description: The part of a card that every model has.
      required:
      - description
      - source
      - method
      - preset
      - classes
      - caveats
      properties:
        description:
          type: string
          description: What the model is for, in its trainer's words.
        source:
          type: string
          description: Whose data it was trained on.
        method:
          type: string
          description: '`wsrc`, `mrsrc`, `msrc` or `src`.'
        preset:
          $ref: '#/components/schemas/Preset'
          description: Which form of that method.
        classes:
          type: array
          items:
            type: string
          description: The labels that it gives.
        caveats:
          type: array
          items:
            type: string
          description: Where its figures stop holding.
    PairAnswer:
      type: object
      description: Labels and residuals for pairs.
      required:
      - model
      - prior
      - predictions
      - skipped
      - warnings
      properties:
        model:
          $ref: '#/components/schemas/ModelStamp'
          description: Which model answered.
        prior:
          $ref: '#/components/schemas/Prior'
          description: The share of true pairs that the probabilities assume.
        predictions:
          type: array
          items:
            $ref: '#/components/schemas/PairPrediction'
          description: In the order given.
        skipped:
          type: array
          items:
            $ref: '#/components/schemas/Fault'
          description: The faulty records, with `skip_invalid`.
        warnings:
          type: array
          items:
            type: string
          description: What the user should know.
    PairEvidence:
      type: object
      description: A training pair that helped to explain a query.
      required:
      - a
      - b
      - label
      - drawn
      - coefficient
      properties:
        a:
          type: string
          description: Its first protein.
        b:
          type: string
          description: Its second protein.
        label:
          type: string
          description: Its class.
        drawn:
          type: boolean
          description: Whether it is a random pair, only assumed not to interact.
        coefficient:
          type: number
          format: float
          description: Its weight in the explanation.
    PairPrediction:
      type: object
      description: The answer for one pair.
      required:
      - id
      - a
      - b
      - label
      - score
      - residuals
      - probabilities
      - reliability
      - evidence
      - solver
      properties:
        id:
          type: string
          description: The pair's own identifier, or else its position from 1.
        a:
          type: string
          description: The first protein's name.
        b:
          type: string
          description: The second protein's name.
        label:
          type: string
          description: '`interacting` or `non_interacting`.'
        score:
          type: number
          format: double
          description: 'What screens rank by: a log likelihood ratio, or under `paper` the residuals'' difference.'
        residuals:
          $ref: '#/components/schemas/ByClass'
          description: What each class's atoms leave unexplained.
        probabilities:
          $ref: '#/components/schemas/ByClass'
          description: At the answer's prior.
        reliability:
          $ref: '#/components/schemas/PairReliability'
          description: How far to trust it.
        in_training:
          type:
          - string
          - 'null'
          description: The label that training was given for this very pair, if it was.
        evidence:
          type: array
          items:
            $ref: '#/components/schemas/PairEvidence'
          description: The training pairs that did most to explain it.
        solver:
          $ref: '#/components/schemas/PairSolver'
          description: How the sparse solve went.
    PairQuery:
      type: object
      description: One pair to classify.
      required:
      - a
      - b
      properties:
        id:
          type:
          - string
          - 'null'
          description: Any name, to be given back.
        a:
          $ref: '#/components/schemas/ProteinQuery'
        b:
          $ref: '#/components/schemas/ProteinQuery'
    PairReliability:
      type: object
      description: How far to trust the answer for a pair.
      required:
      - known_proteins
      - expected_accuracy
      properties:
        known_proteins:
          type: integer
          description: How many of the two sequences are in the model.
          minimum: 0
        expected_accuracy:
          type: number
          format: double
          description: The share of right labels on held-out pairs with that many, at the answer's prior.
    PairRequest:
      type: object
      description: Pairs to classify, as JSON.
      required:
      - pairs
      properties:
        pairs:
          type: array
          items:
            $ref: '#/components/schemas/PairQuery'
          description: The pairs.
        proteins:
          type:
          - object
          - 'null'
          description: Sequences by identifier, for the pairs to name.
          additionalProperties:
            type: string
          propertyNames:
            type: string
        prior:
          type:
          - number
          - 'null'
          format: double
          description: The share of true pairs to assume, between 0 and 1. The default is on the model's card.
        skip_invalid:
          type:
          - boolean
          - 'null'
          description: Answer for the usable pairs, and list the others in `skipped`.
      additionalProperties: false
    PairSolver:
      type: object
      description: How the sparse solve for a pair went.
      required:
      - status
      - atoms
      - objective
      properties:
        status:
          $ref: '#/components/schemas/SolverStatus'
          description: How it ended.
        atoms:
          type: integer
          description: How many training pairs it used.
          minimum: 0
        objective:
          type: number
          format: float
          description: The weighted l1 norm of their coefficients.
    PredictAnswer:
      oneOf:
      - $ref: '#/components/schemas/PairAnswer'
      - $ref: '#/components/schemas/ProfileAnswer'
      description: The answer of an interaction model, or of an expression model.
    PredictForm:
      type: object
      description: Files to classify. Any query parameter can be a field too.
      properties:
        pairs:
          type: string
          format: binary
          description: 'For an interaction model: a table with two protein identifiers in each row.'
        sequences:
          type: string
          format: binary
          description: 'For an interaction model: FASTA, with the proteins that the model lacks.'
        expression:
          type: string
          format: binary
          description: 'For an expression model: a matrix.'
        aliases:
          type: string
          format: binary
          description: 'For an expression model: a table from your gene identifiers to the model''s.'
    PredictRequest:
      oneOf:
      - $ref: '#/components/schemas/PairRequest'
      - $ref: '#/components/schemas/ProfileRequest'
      description: Pairs for an interaction model, or samples for an expression model.
    Preset:
      type: string
      description: Which form of a method a model uses.
      enum:
      - default
      - paper
    Prior:
      type: number
      format: double
      description: The share of true pairs that an answer assumes, strictly between 0 and 1.
    Problem:
      type: object
      description: Why a request failed.
      required:
      - status
      - title
      - code
      - detail
      - faults
      - request_id
      properties:
        status:
          type: integer
          format: int32
          description: The HTTP status.
          minimum: 0
        title:
          type: string
          description: The code, in words.
        code:
          type: string
          description: A stable name for the cause.
        detail:
          type: string
          description: The record, the position, the cause and the remedy.
        faults:
          type: array
          items:
            $ref: '#/components/schemas/Fault'
          description: The first 100 faulty records, when records are to blame.
        request_id:
          type: string
          description: What the server's log calls this request.
    ProfileAnswer:
      type: object
      description: Labels and residuals for profiles.
      required:
      - model
      - intended_use
      - classes
      - predictions
      - skipped
      - warnings
      properties:
        model:
          $ref: '#/components/schemas/ModelStamp'
          description: Which model answered.
        intended_use:
          type: string
          description: What the answer may be used for.
        classes:
          type: array
          items:
            type: string
          description: The model's classes.
        predictions:
          type: array
          items:
            $ref: '#/components/schemas/ProfilePrediction'
          description: In the order given.
        skipped:
          type: array
          items:
            $ref: '#/components/schemas/Fault'
          description: The faulty samples, with `skip_invalid`.
        warnings:
          type: array
          items:
            type: string
          description: What the user should know.
    ProfileEvidence:
      type: object
      description: An atom that helped to explain a sample.
      required:
      - class
      - metagene
      - coefficient
      properties:
        class:
          type: string
          description: Its class.
        metagene:
          type: integer
          description: Its number within that class, from 1. Under `src` it is a training sample.
          minimum: 0
        coefficient:
          type: number
          format: float
          description: Its weight in the explanation.
    ProfilePrediction:
      type: object
      description: The answer for one sample.
      required:
      - id
      - label
      - closest
      - residuals
      - probabilities
      - reliability
      - evidence
      - coefficients
      - status
      properties:
        id:
          type: string
          description: The sample's own name, or else its position from 1.
        label:
          type: string
          description: The closest class, or `unclassified` for a sample that is unlike the training data.
        closest:
          type: string
          description: The class with the smallest residual.
        residuals:
          type: object
          description: What each class leaves unexplained. It is infinite, and `null` in JSON, for an unused class.
          additionalProperties:
            type:
            - number
            - 'null'
            format: double
          propertyNames:
            type: string
        probabilities:
          type: object
          description: The chance of each class. They are almost even for a sample unlike the training data.
          additionalProperties:
            type: number
            format: double
          propertyNames:
            type: string
        reliability:
          $ref: '#/components/schemas/ProfileReliability'
          description: How far to trust it.
        evidence:
          type: array
          items:
            $ref: '#/components/schemas/ProfileEvidence'
          description: The atoms that did most to explain it.
        coefficients:
          type: object
          description: The sum of each class's absolute coefficients.
          additionalProperties:
            type: number
            format: double
          propertyNames:
            type: string
        status:
          $ref: '#/components/schemas/SolverStatus'
          description: How the sparse solve ended.
    ProfileReliability:
      type: object
      description: How far to trust the answer for a sample.
      required:
      - expected_accuracy
      - gene_coverage
      - misfit
      - misfit_limit
      - baseline
      properties:
        expected_accuracy:
          type: number
          format: double
          description: The chance that the closest class is right, judged by held-out training samples.
        gene_coverage:
          type: number
          format: double
          description: The share of the model's genes that the sample has.
        misfit:
          type: number
          format: double
          description: How badly all classes together rebuild the sample. It is high for another tissue.
        misfit_limit:
          type: number
          format: double
          description: The highest misfit of a sample like the training data.
        baseline:
          type: number
          format: double
          description: How much it has of what all training samples share. It is low for values centred per gene.
        baseline_limit:
          type:
          - number
          - 'null'
          format: double
          description: The lowest baseline of a sample like the training data, if the model has one.
    ProfileRequest:
      type: object
      description: Profiles to classify, as JSON.
      required:
      - samples
      properties:
        samples:
          type: array
          items:
            $ref: '#/components/schemas/SampleQuery'
          description: The samples.
        aliases:
          type:
          - object
          - 'null'
          description: The model's identifier for each of yours.
          additionalProperties:
            type: string
          propertyNames:
            type: string
        skip_invalid:
          type:
          - boolean
          - 'null'
          description: Answer for the usable samples, and list the others in `skipped`.
      additionalProperties: false
    ProteinQuery:
      oneOf:
      - type: string
        description: Amino acid letters.
      - $ref: '#/components/schemas/NamedProtein'
        description: A name.
      description: A sequence, or an object that names a protein.
    RequestInput:
      type: object
      description: One tensor.
      required:
      - name
      - shape
      - datatype
      properties:
        name:
          type: string
          description: '`a`, `b` or `values`.'
        shape:
          type: array
          items:
            type: integer
            minimum: 0
          description: '`[pairs]`, `[pairs, 1]` or `[samples, genes]`.'
        datatype:
          type: string
          description: '`BYTES` for sequences; `FP64`, `FP32`, `INT64` or `INT32` for values.'
        parameters:
          oneOf:
          - $ref: '#/components/schemas/TensorParameters'
          - type: 'null'
        data:
          type:
          - array
          - 'null'
          items: {}
          description: Its elements, flat or in rows. `null` is a missing value.
    RequestOutput:
      type: object
      description: An output to give.
      required:
      - name
      properties:
        name:
          type: string
          description: '`label`, `residuals` or `probabilities`.'
        parameters:
          oneOf:
          - $ref: '#/components/schemas/TensorParameters'
          - type: 'null'
    RequestParameters:
      type: object
      description: Options. The protocol lets clients and gateways add their own.
      properties:
        prior:
          type:
          - number
          - 'null'
          format: double
          description: 'For pairs: the share of true pairs to assume, as a number or as text.'
        binary_data_output:
          type:
          - boolean
          - 'null'
          description: Give outputs as bytes after the JSON.
    ResponseOutput:
      allOf:
      - $ref: '#/components/schemas/TensorMetadata'
      - type: object
        properties:
          data:
            type:
            - array
            - 'null'
            items: {}
            description: Its elements, row by row, unless it is binary. An infinite residual is `null`.
          parameters:
            oneOf:
            - $ref: '#/components/schemas/BinarySize'
            - type: 'null'
      description: One tensor.
    ResponseParameters:
      allOf:
      - $ref: '#/components/schemas/ModelParameters'
      - type: object
        required:
        - warnings
        properties:
          warnings:
            type: string
            description: The warnings as a JSON array, for clients that keep only the protocol's fields.
      description: What the protocol has no field for.
    SampleQuery:
      type: object
      description: One sample to classify.
      required:
      - values
      properties:
        id:
          type:
          - string
          - 'null'
          description: Any name, to be given back.
        values:
          type: object
          description: Expression by gene identifier. `null` is missing.
          additionalProperties:
            type:
            - number
            - 'null'
            format: double
          propertyNames:
            type: string
    ScreenAnswer:
      type: object
      description: The best pairs of a screen.
      required:
      - model
      - prior
      - hits
      - skipped
      - warnings
      properties:
        model:
          $ref: '#/components/schemas/ModelStamp'
          description: Which model answered.
        prior:
          $ref: '#/components/schemas/Prior'
          description: The share of true pairs that the probabilities assume.
        hits:
          type: array
          items:
            $ref: '#/components/schemas/PairPrediction'
          description: Best first. With `per_bait`, bait by bait.
        skipped:
          type: array
          items:
            $ref: '#/components/schemas/Fault'
          description: The faulty records, with `skip_invalid`.
        warnings:
          type: array
          items:
            type: string
          description: What the user should know.
    ScreenForm:
      type: object
      description: Files to screen. Any query parameter can be a field too.
      properties:
        sequences:
          type: string
          format: binary
          description: FASTA.
        baits:
          type: string
          format: binary
          description: FASTA, or identifiers.
        against:
          type: string
          format: binary
          description: FASTA, or identifiers.
    ScreenRequest:
      type: object
      description: A screen, as JSON. With neither `baits` nor `against`, all the `proteins` meet each other.
      properties:
        proteins:
          type:
          - object
          - 'null'
          description: Sequences by identifier.
          additionalProperties:
            type: string
          propertyNames:
            type: string
        baits:
          type:
          - array
          - 'null'
          items:
            type: string
          description: Identifiers. Alone, they meet the other `proteins` or, if there are none, the model's.
        against:
          type:
          - array
          - 'null'
          items:
            type: string
          description: Identifiers for the baits to meet.
        top:
          type:
          - integer
          - 'null'
          description: How many hits to give; 1,000 by default.
          minimum: 0
        per_bait:
          type:
          - boolean
          - 'null'
          description: Give that many for each bait.
        prior:
          type:
          - number
          - 'null'
          format: double
          description: The share of true pairs to assume; 0.01 by default.
        skip_training:
          type:
          - boolean
          - 'null'
          description: Pass over the pairs that the model was trained on.
        skip_invalid:
          type:
          - boolean
          - 'null'
          description: Screen the usable proteins, and list the others in `skipped`.
      additionalProperties: false
    ServerMetadata:
      type: object
      description: The server.
      required:
      - name
      - version
      - extensions
      properties:
        name:
          type: string
        version:
          type: string
        extensions:
          type: array
          items:
            type: string
          description: The protocol's extensions that it has.
    SolverStatus:
      type: string
      description: How a solve ended.
      enum:
      - optimal
      - bound_not_met
      - not_converged
    TensorMetadata:
      type: object
      description: A tensor's name and form.
      required:
      - name
      - datatype
      - shape
      properties:
        name:
          type: string
        datatype:
          type: string
        shape:
          type: array
          items:
            type: integer
            format: int64
          description: -1 is any number of pairs or samples.
    TensorParameters:
      type: object
      description: How a tensor is sent.
      properties:
        binary_data_size:
          type:
          - integer
          - 'null'
          description: 'For an input: its length in the bytes after the JSON.'
          minimum: 0
        binary_data:
          type:
          - boolean
          - 'null'
          description: 'For an output: give it as bytes after the JSON.'
  securitySchemes:
    key:
      type: http
      scheme: bearer
tags:
- name: predictions
  description: Labels, rankings and descriptors
- name: models
  description: What is served
- name: inference
  description: The KServe Open Inference Protocol
- name: operations
  description: Probes and metrics
