# Push the image to your registry and name it below. Then:
#   kubectl create secret generic residua --from-literal=api-key=...
#   kubectl apply -f deploy/kubernetes.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: residua
spec:
  replicas: 2
  selector:
    matchLabels: { app: residua }
  strategy:
    rollingUpdate: { maxUnavailable: 0 }
  template:
    metadata:
      labels: { app: residua }
    spec:
      automountServiceAccountToken: false
      # Otherwise Kubernetes would add RESIDUA_* variables for the Service below.
      enableServiceLinks: false
      # Longer than the drain delay and the deadline together.
      terminationGracePeriodSeconds: 315
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: residua
          image: residua:0.1.0
          ports:
            - { name: http, containerPort: 8080 }
          env:
            - name: RESIDUA_API_KEY
              valueFrom:
                secretKeyRef: { name: residua, key: api-key }
            - { name: RESIDUA_LOG_FORMAT, value: json }
            - { name: RESIDUA_DRAIN_DELAY, value: "5" }
          resources:
            requests: { cpu: "2", memory: 2Gi }
            limits: { cpu: "2", memory: 2Gi }
          # With RESIDUA_ENCODER, the server downloads weights before it listens.
          startupProbe:
            httpGet: { path: /health/ready, port: http }
            periodSeconds: 1
            failureThreshold: 300
          readinessProbe:
            httpGet: { path: /health/ready, port: http }
            periodSeconds: 2
          livenessProbe:
            httpGet: { path: /health/live, port: http }
            timeoutSeconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: weights, mountPath: /cache }
      volumes:
        - { name: weights, emptyDir: {} }
---
apiVersion: v1
kind: Service
metadata:
  name: residua
spec:
  selector: { app: residua }
  ports:
    - { name: http, port: 80, targetPort: http }
