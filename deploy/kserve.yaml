# Push the image to your registry and name it below. Then:
#   kubectl create secret generic residua --from-literal=api-key=...
#   kubectl apply -f deploy/kserve.yaml
# Each model is at /v2/models/NAME, whatever this resource is called.
apiVersion: serving.kserve.io/v1beta1
kind: InferenceService
metadata:
  name: residua
spec:
  predictor:
    minReplicas: 1
    maxReplicas: 8
    timeout: 300
    containers:
      - name: kserve-container
        image: residua:0.1.0
        ports:
          - { containerPort: 8080, protocol: TCP }
        env:
          - { name: PROTOCOL, value: v2 }
          - name: RESIDUA_API_KEY
            valueFrom:
              secretKeyRef: { name: residua, key: api-key }
          - { name: RESIDUA_LOG_FORMAT, value: json }
          - { name: RESIDUA_DRAIN_DELAY, value: "5" }
        resources:
          requests: { cpu: "2", memory: 2Gi }
          limits: { cpu: "2", memory: 2Gi }
        readinessProbe:
          httpGet: { path: /v2/health/ready, port: 8080 }
        livenessProbe:
          httpGet: { path: /v2/health/live, port: 8080 }
          timeoutSeconds: 5
        securityContext:
          runAsNonRoot: true
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities: { drop: [ALL] }
